// VIME (Yoon et al., 2020): an encoder learns to find and mend corrupted cells. A predictor on top of it then learns
// the labels, and to give the same answer under several corruptions.

#include "core/learners/neural/training.h"

namespace icd {
namespace {

constexpr double corruptedShare = 0.3;
constexpr double reconstructionWeight = 2;
constexpr int corruptedCopies = 3;
constexpr double consistencyWeight = 1;
constexpr int pretrainingEpochs = 10;
constexpr std::int64_t leastCodeWidth = 32;

/// `rows` [b, F], with some cells taken from the same column of a random row of `table`.
at::Tensor corrupted(const at::Tensor& rows, const at::Tensor& table, Weights& weights)
{
    const at::Tensor strangers = table.gather(0, at::randint(table.size(0), rows.sizes(), weights.generator));
    return at::where(at::rand(rows.sizes(), weights.generator) < corruptedShare, strangers, rows);
}

/// It comes back frozen.
Linear pretrainEncoder(const at::Tensor& table, const NeuralProblem& problem)
{
    Weights weights(problem.seed + 1);
    const std::int64_t columns = table.size(1);
    const std::int64_t width = std::max(columns, leastCodeWidth);
    const Linear encoder = weights.linear(columns, width);
    const Linear findCorruption = weights.linear(width, columns);
    const Linear reconstruct = weights.linear(width, columns);
    for (int epoch = 0; epoch < pretrainingEpochs; ++epoch) {
        for (const at::Tensor& batch : epochOf(problem.training.size(), weights)) {
            problem.stop.check();
            const at::Tensor rows = table.index_select(0, batch);
            const at::Tensor spoilt = corrupted(rows, table, weights);
            const at::Tensor code = encoder(spoilt).relu();
            weights.descend(
                at::binary_cross_entropy_with_logits(findCorruption(code), (spoilt != rows).to(at::kFloat)) +
                    reconstructionWeight * at::mse_loss(reconstruct(code), rows),
                1e-3);
        }
    }
    return {encoder.weight.detach(), encoder.bias.detach()};
}

} // namespace

Predict fitVime(const NeuralProblem& problem)
{
    const at::Tensor table = toTensor(problem.training.features, at::kFloat);
    const Linear encoder = pretrainEncoder(table, problem);
    Weights weights(problem.seed);
    const ReluStack predictor(weights, {encoder.bias.numel(), 100, 100, problem.training.labels.classCount()});
    const auto logits = [encoder, predictor](const at::Tensor& rows) { return predictor(encoder(rows).relu()); };
    const auto loss = [&](const at::Tensor& rows, const at::Tensor& labels) {
        const at::Tensor copies = corrupted(rows.repeat({corruptedCopies, 1}), table, weights);
        const at::Tensor answers = logits(copies).unflatten(0, {corruptedCopies, -1}); // [copies, b, C]
        return at::cross_entropy_loss(logits(rows), labels) +
               consistencyWeight * (answers - answers.mean(0)).square().mean();
    };
    return train({loss, logits}, weights, problem);
}

} // namespace icd
