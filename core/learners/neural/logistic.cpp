#include "core/learners/neural/training.h"

namespace icd {

Classifier fitLogisticRegression(const NeuralTask& task)
{
    constexpr int steps = 300;
    Weights weights(task.seed);
    const Linear layer = weights.linear(task.training.columns(), task.training.classes);
    const at::Tensor rows = toTensor(task.training.features, at::kFloat);
    const at::Tensor labels = toIndexTensor(task.training.labels, at::kCPU);
    for (int step = 0; step < steps; ++step) {
        task.stop.check();
        const at::Tensor penalty = layer.weight.square().sum() / (2 * task.training.size());
        weights.descend(at::cross_entropy_loss(layer(rows), labels) + penalty, 0.1 * (steps - step) / steps);
    }
    return [layer](const Matrix& queries, const StopToken& /*stop*/) {
        return toMatrix(layer(toTensor(queries, at::kFloat)).softmax(1));
    };
}

} // namespace icd
