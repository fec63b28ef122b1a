#include "core/desktop/lessons/slide.h"

namespace icd {

Plane StagePicture::shownPlane() const
{
    const auto columns = static_cast<int>(info->data->encoding.features.size());
    return plane.value_or(Plane::ofColumns(0, columns - 1, columns));
}

bool StagePicture::isToScale() const
{
    return !plane && info->data->encoding.features.size() == 2;
}

std::pair<double, double> Chart::range(int direction) const
{
    if (const Range& wanted = direction == 0 ? xRange : yRange)
        return *wanted;
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (const Series& one : series) {
        const bool areBars = one.style == Series::Style::Bars;
        const double reach = areBars && direction == 0 ? one.barWidth / 2 : 0;
        for (const double value : direction == 0 ? one.x : one.y) {
            if (!std::isfinite(value))
                continue;
            low = std::min(low, areBars && direction == 1 ? 0 : value - reach);
            high = std::max(high, value + reach);
        }
    }
    if (low > high)
        return {0, 1};
    const double padding = low == high ? 0.5 : (direction == 0 ? 0.02 : 0.06) * (high - low);
    // What may be a share gets no axis beyond 1, but for the room that its line needs.
    const double top = direction == 1 && low >= 0 && high <= 1 ? 1 + 0.02 * (1 - low + padding) : high + padding;
    return {low == 0 && low < high ? 0 : low - padding, std::min(top, high + padding)};
}

std::vector<Region> Slide::layout() const
{
    std::vector<Region> places;
    const auto share = [&](std::size_t count, const Region& whole, std::size_t columns) {
        const std::size_t rows = (count + columns - 1) / columns;
        const float width = whole.width() / static_cast<float>(columns);
        const float height = whole.height() / static_cast<float>(std::max<std::size_t>(rows, 1));
        for (std::size_t index = 0; index < count; ++index) {
            const std::size_t row = index / columns;
            const float left = whole.left + width * static_cast<float>(index % columns);
            const float top = whole.top - height * static_cast<float>(row);
            places.push_back({left, left + width, top - height, top});
        }
    };
    const std::size_t pictures = stages.size() + (diagram ? 1 : 0);
    constexpr std::size_t mostNamesBeside = 16;
    if (stages.size() == 1 && !diagram && !charts.empty() && charts[0].categories.size() <= mostNamesBeside) {
        share(1, {0, 0.58F, 0, 1}, 1);
        share(charts.size(), {0.58F, 1, 0, 1}, 1);
        return places;
    }
    const float under = charts.empty() ? 0 : pictures == 0 ? 1 : 0.38F;
    share(pictures, {0, 1, under, 1}, pictures > 1 ? 2 : 1);
    share(charts.size(), {0, 1, 0, under}, pictures == 0 || charts.empty() ? 1 : charts.size());
    return places;
}

} // namespace icd
