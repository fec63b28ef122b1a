#pragma once

#include "core/metrics/metrics.h"
#include "core/table/table.h"

namespace at {
class Tensor;
} // namespace at

namespace icd {

/// A kind of label: how a prediction of it is penalised and scored, and how its rows are split.
class Target {
public:
    virtual ~Target() = default;

    /// From a network's outputs [m, C] and the m rows' labels, or a teacher's answers [m, C], to their losses [m].
    virtual at::Tensor rowLosses(const at::Tensor& outputs, const at::Tensor& labels) const = 0;

    virtual Scores score(const Matrix& predictions, const LabelledRows& rows) const = 0;
    virtual bool isBetter(const Scores& candidate, const Scores& best) const = 0;

    /// Sets of rows, each of which a split shares out among all its parts.
    virtual std::vector<std::vector<int>> strata(const Column& label) const = 0;
};

const Target& classTarget();

inline const Target& targetOf(const Table& /*table*/)
{
    return classTarget();
}

} // namespace icd
