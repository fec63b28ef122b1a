#include "core/data/encoding/informative_missing.h"

#include <algorithm>
#include <span>

namespace icd {
namespace {

constexpr double leastGainInNats = 1;

/// The training rows of each class, with one more shared among them.
Eigen::ArrayXd classCounts(const Table& table, std::span<const int> rows)
{
    const auto classes = std::ssize(table.classes());
    Eigen::ArrayXd counts = Eigen::ArrayXd::Constant(classes, 1 / static_cast<double>(classes));
    for (const int row : rows)
        ++counts[(*table.label().codes)[row]];
    return counts;
}

Eigen::ArrayXd sharesOf(const Eigen::ArrayXd& counts)
{
    return counts / counts.sum();
}

std::optional<double> placeForMissing(const FeatureEncoding& feature, const Table& table, const Split& split,
                                      const MinGroup& group)
{
    const std::vector<double>& cells = *table.columns[feature.column].numbers;
    std::vector<int> gaps;
    std::vector<int> known;
    for (const int row : split.training)
        (std::isnan(cells[row]) ? gaps : known).push_back(row);
    if (gaps.size() < 10 || known.size() < 10 || !group.isMetBy(gaps))
        return {};
    const std::size_t third = known.size() / 3;
    const auto distance = [&](int row) { return std::abs(cells[row] - feature.mean); };

    // As the mean, a missing value is mistaken for the rows that really are near it.
    std::ranges::stable_sort(known, {}, distance);
    const Eigen::ArrayXd ofMissing = classCounts(table, gaps);
    const Eigen::ArrayXd ofNear = classCounts(table, std::span(known).first(third));
    const Eigen::ArrayXd together = sharesOf(ofMissing + ofNear).log();
    const Eigen::ArrayXd gainOfMissing = sharesOf(ofMissing).log() - together;
    const Eigen::ArrayXd gainOfNear = sharesOf(ofNear).log() - together;
    double gain = 0;
    for (const int row : split.validation) {
        const int label = (*table.label().codes)[row];
        gain += std::isnan(cells[row])                    ? gainOfMissing[label]
                : distance(row) <= distance(known[third]) ? gainOfNear[label]
                                                          : 0;
    }
    // A code that was read as missing stood apart before, and may mean "never" or "off the scale".
    if (gain < leastGainInNats && feature.notation.missing.empty())
        return {};

    // Beside the end whose classes are more like its own.
    std::ranges::stable_sort(known, {}, [&](int row) { return cells[row]; });
    const auto likeness = [&](std::span<const int> rows) {
        return (ofMissing * sharesOf(classCounts(table, rows)).log()).sum();
    };
    const bool isLow = likeness(std::span(known).first(third)) >= likeness(std::span(known).last(third));
    const double place = isLow ? feature.levels.front() - 2 * feature.scale : feature.levels.back() + 2 * feature.scale;
    return std::isfinite(place) && (place < feature.levels.front() || place > feature.levels.back())
               ? std::optional(place)
               : std::nullopt;
}

} // namespace

void setInformativeMissingApart(Encoding& encoding, const Table& table, const Split& split, const MinGroup& group,
                                Notes& notes)
{
    for (FeatureEncoding& feature : encoding.features) {
        if (feature.levels.empty() || feature.part != DatePart::Whole || table.columns[feature.column].missing == 0)
            continue;
        feature.missingFill = placeForMissing(feature, table, split, group);
        if (!feature.missingFill)
            continue;
        feature.levels.insert(std::ranges::lower_bound(feature.levels, *feature.missingFill), *feature.missingFill);
        feature.landmarks = feature.levels;
        const std::string& name = encoding.columns[feature.column];
        notes.push_back({"gaps-set-apart",
                         fmt::format("Being missing in column {} tells something about the label, so the model sees "
                                     "those cells apart",
                                     inQuotes(name)),
                         {},
                         name});
    }
}

} // namespace icd
