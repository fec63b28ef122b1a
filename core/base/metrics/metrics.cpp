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
    return curves > 0 ? std::min(1.0, area / curves) : Scores().auc;
}

Scores scoreNumbers(const Matrix& answers, const LabelledRows& rows)
{
    Scores scores = Scores::none(true);
    if (rows.size() == 0 || !answers.allFinite())
        return scores;
    const Eigen::ArrayXd actual = rows.valueColumn().cast<double>();
    const Eigen::ArrayXd errors = answers.col(PredictedValue).cast<double>().array() - actual;
    scores.loss = errors.square().mean();
    if (actual.maxCoeff() > actual.minCoeff())
        scores.r2 = 1 - scores.loss / (actual - actual.mean()).square().mean();
    scores.rmse = rows.scale.unit * std::sqrt(scores.loss);
    scores.mae = rows.scale.unit * errors.abs().mean();
    if (answers.cols() > UpperEnd)
        scores.coverage = (rows.valueColumn().array() >= answers.col(LowerEnd).array() &&
                           rows.valueColumn().array() <= answers.col(UpperEnd).array())
                              .cast<double>()
                              .mean();
    return scores;
}

} // namespace

std::span<const Scores::Key> Scores::keys() const
{
    static constexpr std::array<Key, 5> ofClasses{{{"auc", &Scores::auc},
                                                   {"f1", &Scores::f1},
                                                   {"accuracy", &Scores::accuracy},
                                                   {"log_loss", &Scores::loss},
                                                   {"balanced_accuracy", &Scores::balancedAccuracy}}};
    static constexpr std::array<Key, 4> ofNumbers{
        {{"r2", &Scores::r2}, {"rmse", &Scores::rmse}, {"mae", &Scores::mae}, {"coverage", &Scores::coverage}}};
    return isOfNumbers ? std::span<const Key>(ofNumbers) : ofClasses;
}

Scores score(const Matrix& answers, const LabelledRows& rows)
{
    return rows.isNumeric() ? scoreNumbers(answers, rows) : score(answers, rows.labels);
}

Scores score(const Matrix& probabilities, const std::vector<int>& labels)
{
    return score(probabilities, labels, predictedClasses(probabilities));
}

Scores score(const Matrix& probabilities, const std::vector<int>& labels, const std::vector<int>& predicted)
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
            .loss = logLoss(probabilities, labels),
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
