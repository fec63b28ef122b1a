#include "core/base/metrics/statistics.h"

#include "core/base/random.h"

#include <Eigen/Core>
#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace icd {
namespace {

constexpr double tooFewValues = std::numeric_limits<double>::quiet_NaN();

/// P(|T| > |t|)
double studentTails(double t, int freedom)
{
    return std::isnan(t) ? t : 2 * boost::math::cdf(boost::math::students_t(freedom), -std::abs(t));
}

} // namespace

double mean(const std::vector<double>& values)
{
    return values.empty() ? tooFewValues
                          : std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double median(std::vector<double> values)
{
    std::erase_if(values, [](double value) { return std::isnan(value); });
    std::ranges::sort(values);
    return values.empty() ? tooFewValues : (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Interval bootstrapMean(const std::vector<double>& values)
{
    if (values.size() < 2 || std::isnan(mean(values)))
        return {tooFewValues, tooFewValues};
    Random random(0, Stream::Sample);
    std::vector<double> means(10'000);
    std::vector<double> resample(values.size());
    for (double& result : means) {
        std::ranges::generate(resample, [&] { return values[random.below(static_cast<int>(values.size()))]; });
        result = mean(resample);
    }
    std::ranges::sort(means);
    return {means[means.size() / 40], means[means.size() - 1 - means.size() / 40]};
}

LineFit fitLine(const std::vector<double>& x, const std::vector<double>& y)
{
    const Eigen::VectorXd across = Eigen::ArrayXd::Map(x.data(), std::ssize(x)) - mean(x);
    const Eigen::VectorXd up = Eigen::ArrayXd::Map(y.data(), std::ssize(y)) - mean(y);
    if (x.size() < 2 || across.isZero())
        return {tooFewValues, tooFewValues, tooFewValues};
    const double slope = across.dot(up) / across.squaredNorm();
    const int freedom = static_cast<int>(x.size()) - 2;
    const double error = std::sqrt((up - slope * across).squaredNorm() / freedom / across.squaredNorm());
    return {slope, mean(y) - slope * mean(x),
            freedom > 0 ? studentTails(slope == 0 ? 0 : slope / error, freedom) : tooFewValues};
}

} // namespace icd
