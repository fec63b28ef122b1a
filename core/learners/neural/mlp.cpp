#include "core/learners/neural/training.h"

namespace icd {

Classifier fitMlp(const NeuralProblem& problem)
{
    Weights weights(problem.seed);
    const ReluStack network(weights, {problem.training.columns(), 128, 128, 128, outputsFor(problem.training)});
    const auto loss = [&](const at::Tensor& rows, const at::Tensor& labels) { return meanLoss(network(rows), labels); };
    return train({loss, network}, weights, problem);
}

} // namespace icd
