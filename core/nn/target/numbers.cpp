#include "core/nn/target/target.h"
#include "core/nn/tensors/tensors.h"

namespace icd {
namespace {

class Numbers final : public Target {
public:
    at::Tensor rowLosses(const at::Tensor& outputs, const at::Tensor& labels) const override
    {
        const bool areSoft = labels.dim() == 2;
        at::Tensor squares = (outputs.select(1, 0) - (areSoft ? labels.select(1, 0) : labels)).square();
        if (areSoft && labels.size(1) == 1)
            return squares;
        // A likelihood would let the rows of least spread rule the number too.
        const at::Tensor due = (areSoft ? squares.detach() + labels.select(1, 1) : squares.detach()).sqrt();
        return squares.add((outputs.select(1, 1) - due).square(), spreadWeight);
    }

    at::Tensor difficulties(const at::Tensor& rowLosses) const override { return rowLosses.sqrt().clamp_max_(1); }

    double totalLoss(const Answers& answers, const Matrix& targets) const override
    {
        return (answers.numbers() - targets.col(0)).cast<double>().squaredNorm();
    }

    at::Tensor labelsOf(const Labels& labels) const override { return at::tensor(labels.numbers()); }

    bool isBetter(const Scores& candidate, const Scores& best) const override { return candidate.loss() < best.loss(); }
};

} // namespace

const Target& numberTarget()
{
    static const Numbers numbers;
    return numbers;
}

} // namespace icd
