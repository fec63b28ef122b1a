#pragma once

#include "core/distill/optimiser.h"

namespace icd {

/// vote's update rule. One update is so cheap that a step holds many, and whatever else it can is done once a step.
///
/// An iterate holds the points' whole votes, so their labels are free to say what the model predicts there.
class VoteOptimiser final : public Optimiser {
public:
    VoteOptimiser(const Model& model, const DistillProblem& problem, const DistillSettings& settings,
                  const std::vector<ColumnCurve>& curves);

    void prepare(const Context& layoutSource, const std::vector<bool>& pinned) override;
    Iterate startAt(const Context& context, int step) const override;
    Iterate after(const Iterate& now, Objective& objective, double rate, std::optional<double> annealingShare,
                  const StopToken& stop) const override;
    Snapshot describe(const Iterate& iterate, const Snapshot& earlier, bool isRounded) const override;

    /// How much the loss hangs on each point, by Adam's mean squares of its masses' gradients.
    Eigen::ArrayXf importanceOfPoints(const Iterate& iterate) const;

private:
    /// Parts, each of which has a factor for every value.
    Parts ratesFor(const Context& context, const std::vector<bool>& pinned) const;
    Labels labelsAt(const Context& context) const;

    int m_batch;
    int m_updates;
    Matrix m_sample; ///< The first training rows, if they have categories.

    at::Tensor m_epsilon;
    Eigen::RowVectorXf m_isFine; ///< [cells]: 1 for a number with many levels, which loses little by rounding.
    std::vector<float> m_labelLevels;

    at::Tensor m_rates;     ///< For each value,
    at::Tensor m_decays;    ///< as are these.
    at::Tensor m_roundings; ///< [n, cells]: the share of annealing after which each cell is rounded, and stays.
};

} // namespace icd
