#include "core/nn/target/target.h"
#include "core/nn/tensors/tensors.h"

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

    /// The probability that each gave to wrong classes.
    at::Tensor difficulties(const at::Tensor& rowLosses) const override { return (-rowLosses).expm1_().neg_(); }

    double totalLoss(const Answers& answers, const Matrix& targets) const override
    {
        const Matrix logs = answers.probabilities().array().max(1e-15F).log();
        return -logs.cwiseProduct(targets).cast<double>().sum();
    }

    at::Tensor labelsOf(const Labels& labels) const override { return toIndexTensor(labels.classes(), at::kCPU); }

    /// By AUC, and by loss where that ties, as it soon does on easy data.
    bool isBetter(const Scores& candidate, const Scores& best) const override
    {
        const double gain = candidate.classes().auc - best.classes().auc;
        return std::abs(gain) > 1e-12 ? gain > 0 : candidate.loss() < best.loss();
    }
};

} // namespace

const Target& classTarget()
{
    static const Classes classes;
    return classes;
}

} // namespace icd
