#pragma once

#include "core/distill/distiller.h"
#include "core/distill/objective.h"
#include "core/distill/settling.h"
#include "core/tensors/adam.h"

namespace icd {

/// One tensor that is being learned. `values` is undefined if the run has no such part.
struct Learned {
    at::Tensor values;
    Adam adam;
    at::Tensor good; ///< The last values whose loss was finite.

    LearnedValues saved() const;
    void restore(const LearnedValues& saved, int updates);
};

/// What one step changes. It all stays on the device.
struct Iterate {
    int step = 0;
    Learned points; ///< [n, columns], along the curves.
    Learned labelShifts;
    Learned columnWeights;
    at::Tensor loss;
    at::Tensor rowLosses;
    at::Tensor gradient; ///< Of the points.
    at::Tensor healthy;  ///< Whether every loss and gradient so far was finite.
    at::Tensor goodStep;

    Iterate lastGood() const;
};

/// The update rule: takes a context from one step to the next, and reads it back.
class Optimiser {
public:
    Optimiser(const Model& model, const DistillTask& task, const DistillSettings& settings,
              const std::vector<ColumnCurve>& curves);

    /// Fixes what stays the same from step to step. Realistic points stay close to those of `origin`.
    void prepare(const LabelledRows& layoutSource, const LabelledRows& origin, const std::vector<bool>& pinned);
    Iterate startAt(const LabelledRows& context, int step) const;

    /// `settlingShare` is empty while learning.
    Iterate after(const Iterate& now, Objective& objective, double rate, std::optional<double> settlingShare,
                  const StopToken& stop);

    /// What does not change is taken from `earlier`, which is any step since `prepare`.
    Snapshot describe(const Iterate& iterate, const Snapshot& earlier, bool settled) const;

private:
    at::Tensor votingForOwnClass(const at::Tensor& shifts) const;
    at::Tensor moved(const at::Tensor& points, const at::Tensor& direction, double rate,
                     std::optional<double> settlingShare) const;

    Model m_model;
    at::TensorOptions m_options;
    Recipe m_recipe;
    std::uint64_t m_seed;
    Settling m_settling;
    std::vector<CategoryGrid> m_categories;
    std::vector<CellLevels> m_levels;
    Matrix m_range; ///< [2, columns]: the training rows' least and greatest values. Empty unless points are realistic.

    ContextLayout m_layout;
    at::Tensor m_pinned;    ///< [n, 1]
    at::Tensor m_ownClass;  ///< [n, classes], one-hot.
    at::Tensor m_deadlines; ///< [n, columns]
    at::Tensor m_lowest;    ///< [n, columns], for realistic points.
    at::Tensor m_highest;
};

} // namespace icd
