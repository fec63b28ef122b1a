#pragma once

#include "core/base/metrics/metrics.h"

namespace at {
class Tensor;
} // namespace at

namespace icd {

/// What differs between the tasks in learning: how a prediction is penalised, and which of two sets of scores is
/// better.
class Target {
public:
    virtual ~Target() = default;

    /// From a network's outputs [m, ...] and the m rows' labels, or a teacher's targets [m, ...], to their losses [m].
    virtual at::Tensor rowLosses(const at::Tensor& outputs, const at::Tensor& labels) const = 0;
    /// From those losses to about how large the rows' gradients are, from 0 to 1.
    virtual at::Tensor difficulties(const at::Tensor& rowLosses) const = 0;
    /// The sum of the losses of a context's `answers` against a teacher's targets.
    virtual double totalLoss(const Answers& answers, const Matrix& targets) const = 0;
    /// The rows' own labels, as `rowLosses` takes them, on the host.
    virtual at::Tensor labelsOf(const Labels& labels) const = 0;

    virtual bool isBetter(const Scores& candidate, const Scores& best) const = 0;
};

inline constexpr float spreadWeight = 0.1F; ///< Against the number's squared error, which R² is made of.

const Target& classTarget();
/// Its outputs are [m, 2], a number and a spread. A teacher's targets are a number and the variance around it. With
/// targets [m, 1], the number alone counts.
const Target& numberTarget();

inline const Target& targetOf(const LabelledRows& rows)
{
    return rows.isRegression() ? numberTarget() : classTarget();
}

} // namespace icd
