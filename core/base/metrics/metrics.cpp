#include "core/base/metrics/metrics.h"

#include <algorithm>

namespace icd {
namespace {

double weightAt(RowWeights weights, std::size_t row)
{
    return weights.empty() ? 1 : weights[row];
}

double meanAuc(const Matrix& probabilities, const std::vector<int>& labels, RowWeights weights)
{
    double area = 0;
    int curves = 0;
    for (int positive = 0; positive < probabilities.cols(); ++positive) {
        const std::vector<RocPoint> curve = rocCurve(probabilities, labels, positive, weights);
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
    const Eigen::ArrayXd weights = labels.weightColumn().cast<double>();
    const auto meanOfRows = [&](const Eigen::ArrayXd& values) { return (weights * values).sum() / weights.sum(); };
    scores.squaredError = meanOfRows(errors.square());
    if (actual.maxCoeff() > actual.minCoeff())
        scores.r2 = 1 - scores.squaredError / meanOfRows((actual - meanOfRows(actual)).square());
    scores.rmse = labels.scale().unit * std::sqrt(scores.squaredError);
    scores.mae = labels.scale().unit * meanOfRows(errors.abs());
    if (answers.hasIntervals())
        scores.coverage = meanOfRows((labels.numberColumn().array() >= answers.numbers(LowerEnd).array() &&
                                      labels.numberColumn().array() <= answers.numbers(UpperEnd).array())
                                         .cast<double>());
    return scores;
}

} // namespace

Scores score(const Answers& answers, const Labels& labels)
{
    if (answers.isRegression())
        return scoreNumbers(answers, labels);
    return score(answers.probabilities(), labels.classes(), predictedClasses(answers.probabilities()),
                 labels.weights());
}

ClassScores score(const Matrix& probabilities, const std::vector<int>& labels, const std::vector<int>& predicted,
                  RowWeights weights)
{
    if (labels.empty() || !probabilities.allFinite())
        return {};
    Eigen::ArrayXXd counts = Eigen::ArrayXXd::Zero(probabilities.cols(), probabilities.cols());
    for (std::size_t row = 0; row < labels.size(); ++row)
        counts(labels[row], predicted[row]) += weightAt(weights, row);
    const double rows = counts.sum();
    const Eigen::ArrayXd correct = counts.matrix().diagonal();
    const Eigen::ArrayXd actual = counts.rowwise().sum();
    const Eigen::ArrayXd chosen = counts.colwise().sum();

    return {.auc = meanAuc(probabilities, labels, weights),
            .f1 = (actual * 2 * correct / (actual + chosen).max(1e-300)).sum() / rows,
            .accuracy = correct.sum() / rows,
            .logLoss = logLoss(probabilities, labels, weights),
            .balancedAccuracy = (correct / actual.max(1e-300)).sum() / static_cast<double>((actual > 0).count())};
}

double logLoss(const Matrix& probabilities, const std::vector<int>& labels, RowWeights weights)
{
    double loss = 0;
    double rows = 0;
    for (Eigen::Index row = 0; row < probabilities.rows(); ++row) {
        loss -= weightAt(weights, row) * std::log(std::max<double>(probabilities(row, labels[row]), 1e-15));
        rows += weightAt(weights, row);
    }
    return loss / rows;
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

std::vector<RocPoint> rocCurve(const Matrix& probabilities, const std::vector<int>& labels, int positiveClass,
                               RowWeights weights)
{
    std::vector<std::pair<float, int>> ranked(labels.size());
    std::array<double, 2> all{}; // The others, and then the class's own.
    for (int row = 0; row < std::ssize(labels); ++row) {
        ranked[row] = {probabilities(row, positiveClass), row};
        all.at(labels[row] == positiveClass ? 1 : 0) += weightAt(weights, row);
    }
    if (all[0] == 0 || all[1] == 0 || !probabilities.allFinite())
        return {};
    std::ranges::sort(ranked, std::greater(), &std::pair<float, int>::first);
    std::vector<RocPoint> curve{{0, 0}};
    std::array<double, 2> seen{};
    for (std::size_t place = 0; place < ranked.size(); ++place) {
        const auto [probability, row] = ranked[place];
        seen.at(labels[row] == positiveClass ? 1 : 0) += weightAt(weights, row);
        if (place + 1 == ranked.size() || ranked[place + 1].first != probability)
            curve.push_back({seen[0] / all[0], seen[1] / all[1]});
    }
    return curve;
}

} // namespace icd
