#include "core/data/table/bands.h"

#include "core/base/text.h"
#include "core/data/table/round_numbers.h"

#include <algorithm>
#include <cmath>

namespace icd {
namespace {

constexpr std::size_t mostBands = 8;
constexpr std::size_t leastBandRows = 10;

} // namespace

std::vector<double> bandEdgesOf(std::vector<double> values)
{
    std::erase_if(values, [](double value) { return std::isnan(value); });
    std::ranges::sort(values);
    std::vector<double> edges;
    // Each band takes its share of the rows that are left, so a value that many have costs only one.
    auto first = values.begin();
    for (auto left = static_cast<std::ptrdiff_t>(std::clamp<std::size_t>(values.size() / leastBandRows, 2, mostBands));
         left > 1 && first != values.end() && *first < values.back(); --left) {
        const std::ptrdiff_t share = (values.end() - first) / left;
        const std::ptrdiff_t leeway = std::max<std::ptrdiff_t>(2, share / 8); // So that no edge is one row's value.
        const auto top = std::lower_bound(first, values.end(), values.back()) - 1;
        const double low = *std::min(top, first + std::max<std::ptrdiff_t>(0, share - leeway - 1));
        const double high = std::max(first[std::min(share + leeway, values.end() - first - 1)],
                                     *std::upper_bound(first, values.end(), low));
        first = std::upper_bound(first, values.end(), edges.emplace_back(roundestIn(low, std::nextafter(high, low))));
    }
    return edges;
}

std::vector<std::string> bandNames(const std::vector<double>& edges, ValueKind kind)
{
    const auto textOf = [&](double edge) {
        return kind == ValueKind::Number ? numberText(edge) : quantityText(edge, kind);
    };
    std::vector<std::string> names(edges.size());
    std::ranges::transform(edges, names.begin(), [&](double edge) { return "≤ " + textOf(edge); });
    names.push_back("> " + textOf(edges.back()));
    return names;
}

int bandOf(double value, const std::vector<double>& edges)
{
    return static_cast<int>(std::ranges::lower_bound(edges, value) - edges.begin());
}

} // namespace icd
