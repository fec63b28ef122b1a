#include "core/learners/neural/training.h"

#include "core/base/metrics/metrics.h"

namespace icd {
namespace {

constexpr int mostEpochs = 100;
constexpr int epochsOfPatience = 10;
constexpr int watchedRows = 10'000;
constexpr Eigen::Index rowsPerChunk = 256;

Predict predictionOf(const Trainee& trainee)
{
    return [logits = trainee.logits](const Matrix& rows, const StopToken& stop) {
        const at::NoGradGuard noGradients;
        Tensors chunks;
        for (const at::Tensor& chunk : toTensor(rows, at::kFloat).split(rowsPerChunk)) {
            stop.check();
            chunks.push_back(logits(chunk));
        }
        return answersOfOutputs(at::cat(chunks));
    };
}

} // namespace

at::Tensor meanLoss(const at::Tensor& outputs, const at::Tensor& labels)
{
    return outputs.size(1) == 1 ? at::mse_loss(outputs.flatten(), labels) / 2 : at::cross_entropy_loss(outputs, labels);
}

Answers answersOfOutputs(const at::Tensor& outputs)
{
    return outputs.size(1) == 1 ? Answers::ofNumbers(toMatrix(outputs))
                                : Answers::ofClasses(toMatrix(outputs.softmax(1)));
}

Tensors epochOf(int rows, Weights& weights)
{
    return at::randperm(rows, weights.generator).tensor_split((rows + neuralBatch - 1) / neuralBatch);
}

Predict train(const Trainee& trainee, Weights& weights, const NeuralProblem& problem)
{
    const at::Tensor rows = toTensor(problem.training.features, at::kFloat);
    const at::Tensor labels = targetOf(problem.training).labelsOf(problem.training.labels);
    const LabelledRows watched = problem.validation.head(watchedRows);
    Predict predict = predictionOf(trainee);
    Tensors best = weights.copy();
    std::pair bestScore(std::numeric_limits<double>::lowest(), 0.0);
    for (int epoch = 0, bestEpoch = 0; epoch < mostEpochs && epoch <= bestEpoch + epochsOfPatience; ++epoch) {
        for (const at::Tensor& batch : epochOf(problem.training.size(), weights)) {
            problem.stop.check();
            weights.descend(trainee.loss(rows.index_select(0, batch), labels.index_select(0, batch)), trainee.rate);
        }
        const Scores scores = score(predict(watched.features, problem.stop), watched.labels);
        if (const std::pair validationScore(scores.primary(), -scores.loss());
            std::isfinite(scores.loss()) && validationScore > bestScore) {
            bestScore = validationScore;
            bestEpoch = epoch;
            best = weights.copy();
        }
    }
    weights.restore(best);
    return predict;
}

} // namespace icd
