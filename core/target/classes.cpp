#include "core/target/target.h"
#include "core/tensors/tensors.h"

namespace icd {
namespace {

class Classes final : public Target {
public:
    at::Tensor rowLosses(const at::Tensor& outputs, const at::Tensor& labels) const override
    {
        const at::Tensor losses = at::cross_entropy_loss(outputs, labels, {}, at::Reduction::None);
        // Less a teacher's own doubt, so that a row which has been learnt has no loss left.
        return labels.is_floating_point() ? losses + at::xlogy(labels, labels).sum(1) : losses;
    }

    Scores score(const Matrix& predictions, const LabelledRows& rows) const override
    {
        return icd::score(predictions, rows.labels);
    }

    /// By AUC, and by loss where that ties, as it soon does on easy data.
    bool isBetter(const Scores& candidate, const Scores& best) const override
    {
        const double gain = candidate.auc - best.auc;
        return std::abs(gain) > 1e-12 ? gain > 0 : candidate.loss < best.loss;
    }

    std::vector<std::vector<int>> strata(const Column& label) const override
    {
        std::vector<std::vector<int>> rowsOfClass(label.categories.size());
        for (int row = 0; row < std::ssize(*label.codes); ++row)
            rowsOfClass[(*label.codes)[row]].push_back(row);
        return rowsOfClass;
    }
};

} // namespace

const Target& classTarget()
{
    static const Classes classes;
    return classes;
}

} // namespace icd
