#include "core/base/metrics/relevance.h"

#include <algorithm>
#include <numeric>

namespace icd {
namespace {

constexpr int maxRowsJudged = 20'000;
constexpr int maxColumnsPaired = 20;

std::vector<int> quantileBins(const LabelledRows& rows, int column, int bins)
{
    const auto cells = rows.features.col(column).head(std::min(rows.size(), maxRowsJudged));
    std::vector<float> sorted(cells.begin(), cells.end());
    std::ranges::sort(sorted);
    std::vector<int> binOfRow;
    for (const float cell : cells) {
        // The middle rank of its ties, so that a rare flag lands in another bin than the common value does.
        const auto ties = std::ranges::equal_range(sorted, cell);
        const auto rank = (ties.begin() - sorted.begin()) + (std::ssize(ties) - 1) / 2;
        binOfRow.push_back(static_cast<int>(rank * bins / std::ssize(sorted)));
    }
    return binOfRow;
}

/// In nats, less what chance alone would give, which favours neither few bins nor many.
double informationAboutClass(const std::vector<int>& binOfRow, int bins, const LabelledRows& rows)
{
    const auto count = static_cast<double>(binOfRow.size());
    Eigen::ArrayXXd joint = Eigen::ArrayXXd::Zero(bins, rows.labels.strataCount());
    for (std::size_t row = 0; row < binOfRow.size(); ++row)
        joint(binOfRow[row], rows.labels.stratum(row)) += 1 / count;
    const auto entropy = [](const Eigen::ArrayXXd& shares) { return -(shares * shares.max(1e-300).log()).sum(); };
    const auto usedBins = static_cast<double>((joint.rowwise().sum() > 0).count());
    return entropy(joint.rowwise().sum()) + entropy(joint.colwise().sum()) - entropy(joint) -
           (usedBins - 1) * (rows.labels.strataCount() - 1) / (2 * count);
}

} // namespace

std::vector<int> columnsByRelevance(const LabelledRows& rows)
{
    constexpr int bins = 16;
    std::vector<double> information(rows.columns());
    for (int column = 0; column < rows.columns(); ++column)
        information[column] = informationAboutClass(quantileBins(rows, column, bins), bins, rows);
    std::vector<int> columns(rows.columns());
    std::iota(columns.begin(), columns.end(), 0);
    std::ranges::stable_sort(columns, std::greater(), [&](int column) { return information[column]; });
    return columns;
}

std::vector<ColumnPair> pairsByRelevance(const LabelledRows& rows, int count)
{
    constexpr int bins = 6;
    std::vector<int> columns = columnsByRelevance(rows);
    columns.resize(std::min(rows.columns(), maxColumnsPaired));
    std::vector<std::vector<int>> binned(columns.size());
    std::ranges::transform(columns, binned.begin(), [&](int column) { return quantileBins(rows, column, bins); });

    std::vector<std::pair<double, ColumnPair>> scored;
    for (std::size_t second = 1; second < columns.size(); ++second) {
        for (std::size_t first = 0; first < second; ++first) {
            std::vector<int> cells(binned[first].size());
            std::ranges::transform(binned[first], binned[second], cells.begin(),
                                   [](int x, int y) { return x * bins + y; });
            scored.emplace_back(informationAboutClass(cells, bins * bins, rows),
                                ColumnPair{columns[first], columns[second]});
        }
    }
    std::ranges::stable_sort(scored, std::greater(), [](const auto& entry) { return entry.first; });
    std::vector<ColumnPair> pairs(std::min<std::size_t>(count, scored.size()));
    for (std::size_t rank = 0; rank < pairs.size(); ++rank)
        pairs[rank] = scored[rank].second;
    return pairs;
}

} // namespace icd
