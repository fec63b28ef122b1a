#include "core/learners/neural/training.h"

namespace icd {

Predict fitLinearModel(const NeuralProblem& problem)
{
    constexpr int steps = 300;
    Weights weights(problem.seed);
    const Linear layer = weights.linear(problem.training.columns(), problem.training.labels.targetCount());
    const at::Tensor rows = toTensor(problem.training.features, at::kFloat);
    const at::Tensor labels = targetOf(problem.training).labelsOf(problem.training.labels);
    for (int step = 0; step < steps; ++step) {
        problem.stop.check();
        const at::Tensor penalty = layer.weight.square().sum() / (2 * problem.training.size());
        weights.descend(meanLoss(layer(rows), labels) + penalty, 0.1 * (steps - step) / steps);
    }
    return [layer](const Matrix& queries, const StopToken& /*stop*/) {
        return answersOfOutputs(layer(toTensor(queries, at::kFloat)));
    };
}

} // namespace icd
