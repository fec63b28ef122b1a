#include "core/learners/neural/training.h"

namespace icd {

Classifier fitMlp(const NeuralTask& task)
{
    Weights weights(task.seed);
    const ReluStack network(weights, {task.training.columns(), 128, 128, 128, outputsFor(task.training)});
    const auto loss = [&](const at::Tensor& rows, const at::Tensor& labels) { return meanLoss(network(rows), labels); };
    return train({loss, network}, weights, task);
}

} // namespace icd
