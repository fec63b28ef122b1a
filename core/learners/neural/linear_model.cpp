#include "core/learners/neural/training.h"

namespace icd {

Classifier fitLinearModel(const NeuralTask& task)
{
    constexpr int steps = 300;
    Weights weights(task.seed);
    const Linear layer = weights.linear(task.training.columns(), outputsFor(task.training));
    const at::Tensor rows = toTensor(task.training.features, at::kFloat);
    const at::Tensor labels = targetOf(task.training).labelsOf(task.training);
    for (int step = 0; step < steps; ++step) {
        task.stop.check();
        const at::Tensor penalty = layer.weight.square().sum() / (2 * task.training.size());
        weights.descend(meanLoss(layer(rows), labels) + penalty, 0.1 * (steps - step) / steps);
    }
    return [layer](const Matrix& queries, const StopToken& /*stop*/) {
        return answersOfOutputs(layer(toTensor(queries, at::kFloat)));
    };
}

} // namespace icd
