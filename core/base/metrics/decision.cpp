#include "core/base/metrics/decision.h"

#include "core/base/metrics/metrics.h"
#include "core/base/rows.h"
#include "core/base/text.h"

namespace icd {

bool Decision::fits(int classes) const
{
    const bool hasFitCosts =
        costs.size() == 0 || (costs.rows() == classes && costs.cols() == classes && (costs.array() >= 0).all() &&
                              (costs.array() <= mostCost).all() && costs.diagonal().isZero(0));
    return hasFitCosts && thresholdClass >= -1 && thresholdClass < classes && threshold > 0 && threshold < 1;
}

Matrix Decision::costsAmong(int classes) const
{
    return costs.size() > 0 ? costs : Matrix(1 - Matrix::Identity(classes, classes).array());
}

double Decision::totalCost(const Eigen::MatrixXi& confusion) const
{
    return costsAmong(static_cast<int>(confusion.rows())).cast<double>().cwiseProduct(confusion.cast<double>()).sum();
}

std::vector<int> Decision::classesFor(const Matrix& probabilities) const
{
    if (thresholdClass < 0)
        return predictedClasses(costs.size() > 0 ? Matrix(-probabilities * costs) : probabilities);
    Matrix ranks = probabilities;
    for (float& own : ranks.col(thresholdClass))
        own = own >= static_cast<float>(threshold) ? 2 : -1;
    return predictedClasses(ranks);
}

double Decision::bestThreshold(const Matrix& probabilities, const Labels& labels) const
{
    Matrix prices = costsAmong(labels.classCount());
    if (costs.size() == 0)
        prices.array().colwise() /= labels.meanTargets().transpose().array().max(1e-9F);
    Matrix others = probabilities;
    others.col(thresholdClass).setConstant(-1);
    const std::vector<int> otherwise = predictedClasses(others);
    const auto ownAt = [&](int row) { return probabilities(row, thresholdClass); };
    std::vector<int> order = indices(labels.size());
    std::ranges::sort(order, std::greater(), ownAt);
    std::pair<double, double> best(0, std::midpoint(ownAt(order[0]), 1.0F)); // What is saved, and at which threshold.
    double saved = 0;
    for (std::size_t place = 0; place < order.size(); ++place) {
        const int row = order[place];
        saved += labels.weight(row) *
                 (prices(labels.stratum(row), otherwise[row]) - prices(labels.stratum(row), thresholdClass));
        const float next = place + 1 < order.size() ? ownAt(order[place + 1]) : 0;
        if (next < ownAt(row) && saved > best.first)
            best = {saved, std::midpoint(ownAt(row), next)};
    }
    return std::clamp(roundedTo(best.second, 3), 1e-6, 0.999);
}

Matrix Decision::support(const Matrix& probabilities) const
{
    if (isPlain())
        return probabilities;
    constexpr float tiny = 1e-12F;
    Matrix tilted = probabilities;
    if (thresholdClass >= 0) {
        const Eigen::ArrayXf own = probabilities.col(thresholdClass);
        tilted.col(thresholdClass).setZero();
        const Eigen::ArrayXf leader = tilted.rowwise().maxCoeff().array() + tiny;
        const Eigen::ArrayXf rest = tilted.rowwise().sum().array() + tiny;
        tilted.col(thresholdClass) = leader * own / rest * static_cast<float>((1 - threshold) / threshold);
    } else {
        tilted = ((probabilities * costs).array() + tiny).inverse();
    }
    const Eigen::ArrayXf totals = tilted.rowwise().sum();
    return tilted.array().colwise() / totals;
}

} // namespace icd
