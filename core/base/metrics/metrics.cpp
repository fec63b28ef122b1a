#include "core/base/metrics/metrics.h"

#include <algorithm>

namespace icd {
namespace {

double meanAuc(const Matrix& probabilities, const std::vector<int>& labels)
{
    double area = 0;
    int curves = 0;
    for (int positive = 0; positive < probabilities.cols(); ++positive) {
        const std::vector<RocPoint> curve = rocCurve(probabilities, labels, positive);
        curves += curve.empty() ? 0 : 1;
        for (std::size_t next = 1; next < curve.size(); ++next) {
            area += (curve[next].falsePositiveRate - curve[next - 1].falsePositiveRate) *
                    (curve[next].truePositiveRate + curve[next - 1].truePositiveRate) / 2;
        }
    }
    return curves > 0 ? std::min(1.0, area / curves) : undefinedScore;
}

NumberScores scoreNumbers(const Answers& answers, const Labels& labels)
{
    NumberScores scores;
    if (labels.size() == 0 || !answers.outputs().allFinite())
        return scores;
    const Eigen::ArrayXd actual = labels.numberColumn().cast<double>();
    const Eigen::ArrayXd errors = answers.numbers().cast<double>().array() - actual;
    scores.squaredError = errors.square().mean();
    if (actual.maxCoeff() > actual.minCoeff())
        scores.r2 = 1 - scores.squaredError / (actual - actual.mean()).square().mean();
    scores.rmse = labels.scale().unit * std::sqrt(scores.squaredError);
    scores.mae = labels.scale().unit * errors.abs().mean();
    if (answers.hasIntervals())
        scores.coverage = (labels.numberColumn().array() >= answers.numbers(LowerEnd).array() &&
                           labels.numberColumn().array() <= answers.numbers(UpperEnd).array())
                              .cast<double>()
                              .mean();
    return scores;
}

} // namespace

Scores score(const Answers& answers, const Labels& labels)
{
    if (answers.isRegression())
        return scoreNumbers(answers, labels);
    return score(answers.probabilities(), labels.classes(), predictedClasses(answers.probabilities()));
}

ClassScores score(const Matrix& probabilities, const std::vector<int>& labels, const std::vector<int>& predicted)
{
    if (labels.empty() || !probabilities.allFinite())
        return {};
    const auto rows = static_cast<double>(labels.size());
    const Eigen::ArrayXXd counts = confusion(predicted, labels, probabilities.cols()).cast<double>();
    const Eigen::ArrayXd correct = counts.matrix().diagonal();
    const Eigen::ArrayXd actual = counts.rowwise().sum();
    const Eigen::ArrayXd chosen = counts.colwise().sum();

    return {.auc = meanAuc(probabilities, labels),
            .f1 = (actual * 2 * correct / (actual + chosen).max(1)).sum() / rows,
            .accuracy = correct.sum() / rows,
            .logLoss = logLoss(probabilities, labels),
            .balancedAccuracy = (correct / actual.max(1)).sum() / static_cast<double>((actual > 0).count())};
}

double logLoss(const Matrix& probabilities, const std::vector<int>& labels)
{
    double loss = 0;
    for (Eigen::Index row = 0; row < probabilities.rows(); ++row)
        loss -= std::log(std::max<double>(probabilities(row, labels[row]), 1e-15));
    return loss / static_cast<double>(labels.size());
}

std::vector<double> recalls(const Eigen::MatrixXi& confusion)
{
    const Eigen::ArrayXd shares =
        confusion.diagonal().cast<double>().array() / confusion.rowwise().sum().cast<double>().array();
    return {shares.begin(), shares.end()};
}

std::vector<int> predictedClasses(const Matrix& probabilities)
{
    std::vector<int> classes(probabilities.rows());
    for (Eigen::Index row = 0; row < probabilities.rows(); ++row)
        probabilities.row(row).maxCoeff(&classes[row]);
    return classes;
}

Eigen::MatrixXi confusion(const Matrix& probabilities, const std::vector<int>& labels)
{
    return confusion(predictedClasses(probabilities), labels, probabilities.cols());
}

Eigen::MatrixXi confusion(const std::vector<int>& predicted, const std::vector<int>& labels, Eigen::Index classes)
{
    Eigen::MatrixXi counts = Eigen::MatrixXi::Zero(classes, classes);
    for (std::size_t row = 0; row < labels.size(); ++row)
        ++counts(labels[row], predicted[row]);
    return counts;
}

std::vector<RocPoint> rocCurve(const Matrix& probabilities, const std::vector<int>& labels, int positiveClass)
{
    const auto positives = static_cast<double>(std::ranges::count(labels, positiveClass));
    const double negatives = static_cast<double>(labels.size()) - positives;
    if (positives == 0 || negatives == 0 || !probabilities.allFinite())
        return {};

    std::vector<std::pair<float, bool>> ranked;
    ranked.reserve(labels.size());
    for (Eigen::Index row = 0; row < probabilities.rows(); ++row)
        ranked.emplace_back(probabilities(row, positiveClass), labels[row] == positiveClass);
    std::ranges::sort(ranked, std::greater());

    std::vector<RocPoint> curve{{0, 0}};
    double hits = 0;
    for (std::size_t seen = 1; seen <= ranked.size(); ++seen) {
        hits += ranked[seen - 1].second ? 1 : 0;
        if (seen == ranked.size() || ranked[seen].first != ranked[seen - 1].first)
            curve.push_back({(static_cast<double>(seen) - hits) / negatives, hits / positives});
    }
    return curve;
}

} // namespace icd
