#include "core/base/metrics/decision.h"

#include "core/base/metrics/metrics.h"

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
