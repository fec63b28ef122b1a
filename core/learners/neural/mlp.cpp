#include "core/learners/neural/training.h"

namespace icd {

Predict fitMlp(const NeuralProblem& problem)
{
    Weights weights(problem.seed);
    const ReluStack network(weights,
                            {problem.training.columns(), 128, 128, 128, problem.training.labels.targetCount()});
    const auto loss = [&](const at::Tensor& rows, const at::Tensor& labels) { return meanLoss(network(rows), labels); };
    return train({loss, network}, weights, problem);
}

} // namespace icd
