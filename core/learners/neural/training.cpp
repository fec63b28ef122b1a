#include "core/learners/neural/training.h"

#include "core/base/metrics/metrics.h"

namespace icd {
namespace {

constexpr int mostEpochs = 100;
constexpr int epochsOfPatience = 10;
constexpr int watchedRows = 10'000;
constexpr Eigen::Index rowsPerChunk = 256;

Classifier classifierOf(const Trainee& trainee, int classes)
{
    return [logits = trainee.logits, classes](const Matrix& rows, const StopToken& stop) {
        const at::NoGradGuard noGradients;
        Matrix probabilities(rows.rows(), classes);
        for (Eigen::Index first = 0; first < rows.rows(); first += rowsPerChunk) {
            stop.check();
            const Eigen::Index count = std::min(rowsPerChunk, rows.rows() - first);
            probabilities.middleRows(first, count) =
                answersOfOutputs(logits(toTensor(rows.middleRows(first, count), at::kFloat)));
        }
        return probabilities;
    };
}

} // namespace

at::Tensor meanLoss(const at::Tensor& outputs, const at::Tensor& labels)
{
    return outputs.size(1) == 1 ? at::mse_loss(outputs.flatten(), labels) / 2 : at::cross_entropy_loss(outputs, labels);
}

Matrix answersOfOutputs(const at::Tensor& outputs)
{
    return toMatrix(outputs.size(1) == 1 ? outputs : outputs.softmax(1));
}

Tensors epochOf(int rows, Weights& weights)
{
    return at::randperm(rows, weights.generator).tensor_split((rows + neuralBatch - 1) / neuralBatch);
}

Classifier train(const Trainee& trainee, Weights& weights, const NeuralProblem& problem)
{
    const at::Tensor rows = toTensor(problem.training.features, at::kFloat);
    const at::Tensor labels = targetOf(problem.training).labelsOf(problem.training);
    const LabelledRows watched = problem.validation.head(watchedRows);
    Classifier classify = classifierOf(trainee, outputsFor(problem.training));
    Tensors best = weights.copy();
    std::pair bestScore(std::numeric_limits<double>::lowest(), 0.0);
    for (int epoch = 0, bestEpoch = 0; epoch < mostEpochs && epoch <= bestEpoch + epochsOfPatience; ++epoch) {
        for (const at::Tensor& batch : epochOf(problem.training.size(), weights)) {
            problem.stop.check();
            weights.descend(trainee.loss(rows.index_select(0, batch), labels.index_select(0, batch)), trainee.rate);
        }
        const Scores scores = score(classify(watched.features, problem.stop), watched);
        if (const std::pair validationScore(scores.primary(), -scores.loss);
            std::isfinite(scores.loss) && validationScore > bestScore) {
            bestScore = validationScore;
            bestEpoch = epoch;
            best = weights.copy();
        }
    }
    weights.restore(best);
    return classify;
}

} // namespace icd
