#pragma once

#include "core/distill/distiller.h"
#include "core/distill/objective.h"
#include "core/distill/rounding.h"
#include "core/nn/tensors/adam.h"

namespace icd {

/// What one step changes. It all stays on the device.
struct Iterate {
    int step = 0;
    /// The points' cells along their curves, the label shifts, the column weights and the readout, end to end, so that
    /// each operator of the update serves them all.
    at::Tensor values;
    Adam adam;
    at::Tensor good;     ///< The last values whose loss was finite,
    at::Tensor goodStep; ///< and their step.
    at::Tensor healthy;  ///< Whether every loss and gradient so far was finite.
    at::Tensor loss;
    at::Tensor rowLosses;
    at::Tensor gradient; ///< Of the points.

    Iterate lastGood() const;
};

/// The update rule: takes a context from one step to the next, and reads it back.
class Optimiser {
public:
    /// Here a numeric label is one more column, which `curves` cover too.
    Optimiser(const Model& model, const DistillProblem& problem, const DistillSettings& settings,
              const std::vector<ColumnCurve>& curves);
    virtual ~Optimiser() = default;

    /// Fixes what stays the same from step to step.
    virtual void prepare(const Context& layoutSource, const std::vector<bool>& pinned);

    /// From now on, cells stay within `bounds`, unless those are empty. These are along the curves.
    void confine(const CellBounds& bounds);
    virtual Iterate startAt(const Context& context, int step) const;

    /// `annealingShare` is empty while learning.
    virtual Iterate after(const Iterate& now, Objective& objective, double rate, std::optional<double> annealingShare,
                          const StopToken& stop) const;

    /// Puts points at `places` [count, cells], along the curves, from `first` on.
    void movePoints(Iterate& iterate, int first, const Matrix& places) const;

    /// What does not change is taken from `earlier`, which is any step since `prepare`.
    virtual Snapshot describe(const Iterate& iterate, const Snapshot& earlier, bool isRounded) const;
    /// These two carry the unrounded values and Adam's state.
    void save(const Iterate& iterate, OptimiserState& state) const;
    void restore(Iterate& iterate, const OptimiserState& state) const;

protected:
    /// Views of an iterate's values, or of anything laid out as they are. A part that the run lacks is undefined.
    struct Parts {
        at::Tensor points, labelShifts, columnWeights, readout;

        at::Tensor joined() const;
    };

    Parts partsOf(const at::Tensor& values) const;
    /// What follows `now`, whose step is also given on the device.
    static Iterate stepFrom(const Iterate& now, const at::Tensor& stepNumber, const at::Tensor& values,
                            const Adam& adam, const ContextGradient& found);

    const Model& model() const { return m_model; }
    const at::TensorOptions& options() const { return m_options; }
    const ContextLayout& layout() const { return m_layout; }
    const StraightThroughRounding& rounding() const { return m_rounding; }
    const at::Tensor& deadlines() const { return m_deadlines; }
    /// The least and the greatest that each cell may be.
    std::pair<at::Tensor, at::Tensor> bounds() const { return {m_lowest, m_highest}; }

private:
    at::Tensor joined(const Matrix& points, const Matrix& labelShifts, const Matrix& columnWeights,
                      const Matrix& readout) const;

    at::Tensor votingForOwnClass(const at::Tensor& shifts) const;
    at::Tensor moved(const at::Tensor& points, const at::Tensor& direction, const at::Tensor& rate,
                     const at::Tensor& share, bool isAnnealing) const;

    Model m_model;
    at::TensorOptions m_options;
    Recipe m_recipe;
    std::uint64_t m_seed;
    StraightThroughRounding m_rounding;
    std::vector<CategoryGrid> m_categories;
    std::vector<CellLevels> m_levels;
    CellBounds
        m_range; ///< [1, cells], along the curves: where cells stay that have no group. Empty if none is bounded.

    ContextLayout m_layout;
    std::array<std::int64_t, 2> m_pointsShape{};
    at::Tensor m_pinned;     ///< [n, 1], if any point is.
    at::Tensor m_ownClass;   ///< [n, classes], one-hot,
    at::Tensor m_isOwnClass; ///< and as flags.
    at::Tensor m_deadlines;  ///< [n, columns]
    at::Tensor m_lowest;     ///< [n, cells] or [1, cells]. Undefined if no cell is bounded.
    at::Tensor m_highest;
};

} // namespace icd
