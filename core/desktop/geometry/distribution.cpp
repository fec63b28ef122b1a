#include "core/desktop/geometry/distribution.h"

#include "core/desktop/geometry/plane.h"

#include <algorithm>

namespace icd {

int Bins::of(float value) const
{
    constexpr float slack = 1e-3F; // A value at either end is inside, however that end was rounded.
    const auto all = static_cast<float>(count);
    const float place = (value - low) / (high - low) * all;
    return place < -slack        ? 0
           : place > all + slack ? count + 1
                                 : 1 + static_cast<int>(std::clamp(place, 0.0F, all - 1));
}

Bins binsAround(const LabelledRows& rows, int column)
{
    const Region region = regionAround(rows.features.col(column).replicate(1, 2));
    const float margin = region.width() / 12; // A view wants one, and a histogram does not.
    return {region.left + margin, region.right - margin, 24};
}

Eigen::ArrayXf histogram(const LabelledRows& rows, int column, const Bins& bins, int onlyClass)
{
    Eigen::ArrayXXf counts = Eigen::ArrayXXf::Zero(bins.count + 2, rows.labels.strataCount());
    for (int row = 0; row < rows.size(); ++row)
        counts(bins.of(rows.features(row, column)), rows.labels.stratum(row)) += 1;
    const Eigen::ArrayXXf shares = counts.rowwise() / counts.colwise().sum().max(1);
    return onlyClass < 0 ? Eigen::ArrayXf(shares.rowwise().mean()) : shares.col(onlyClass);
}

} // namespace icd
