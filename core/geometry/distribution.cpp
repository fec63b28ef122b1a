#include "core/geometry/distribution.h"

#include "core/geometry/plane.h"

#include <algorithm>

namespace icd {

Bins binsAround(const LabelledRows& rows, int column)
{
    const Region region = regionAround(rows.features.col(column).replicate(1, 2));
    const float margin = region.width() / 12; // A view wants one, and a histogram does not.
    return {region.left + margin, region.right - margin, 24};
}

Eigen::ArrayXf histogram(const LabelledRows& rows, int column, const Bins& bins, int onlyClass)
{
    Eigen::ArrayXXf counts = Eigen::ArrayXXf::Zero(bins.count, rows.classes);
    const auto count = static_cast<float>(bins.count);
    for (int row = 0; row < rows.size(); ++row) {
        const float place = (rows.features(row, column) - bins.low) / (bins.high - bins.low) * count;
        counts(static_cast<int>(std::clamp(place, 0.0F, count - 1)), rows.labels[row]) += 1;
    }
    const Eigen::ArrayXXf shares = counts.rowwise() / counts.colwise().sum().max(1);
    return onlyClass < 0 ? Eigen::ArrayXf(shares.rowwise().mean()) : shares.col(onlyClass);
}

} // namespace icd
