#include "core/data/encoding/drift.h"

#include <algorithm>

namespace icd {
namespace {

constexpr int leastWatchedRows = 10; // Fewer can be odd by chance.
constexpr double mostLaterDays = 30 * 365;
constexpr double farSpreads = 3; // By Chebyshev's inequality, at most a ninth of any column lies beyond.

} // namespace

DriftWatch::DriftWatch(const Encoding& encoding, const Matrix& points)
    : m_columns{{encoding.columns[encoding.labelColumn], ValueKind::Category, 1}}
{
    for (int index = 0; index < points.cols(); ++index) {
        const FeatureEncoding& feature = encoding.features[index];
        Watched& column =
            m_columns.emplace_back(Watched{encoding.featureName(index), feature.kind, feature.missingShare,
                                           feature.mean, feature.scale, feature.pooledShare});
        if (feature.kind == ValueKind::Number && feature.part == DatePart::Whole)
            column.plausible = !feature.plausible.empty() ? feature.plausible
                                                          : std::vector{feature.mean - 200 * feature.scale,
                                                                        feature.mean + 200 * feature.scale};
        std::vector<double> values;
        for (const float cell : points.col(index)) {
            if (!std::isnan(cell))
                values.push_back(feature.decode(cell));
        }
        std::ranges::sort(values);
        column.middle = values.empty() ? 0 : values[3 * values.size() / 4] - values[values.size() / 4];
        if (feature.keepsMissing) { // A plain table, whose numbers are not scaled.
            const Eigen::Map<const Eigen::ArrayXd> known(values.data(), std::ssize(values));
            column.mean = values.empty() ? 0 : known.mean();
            column.spread = values.size() < 20 ? 0 : std::sqrt((known - column.mean).square().mean());
            column.plausible.clear();
            column.usualMissingShare = 1 - static_cast<double>(values.size()) / static_cast<double>(points.rows());
        }
    }
}

void DriftWatch::addNumbers(int feature, const std::vector<double>& values)
{
    Watched& column = m_columns[feature + 1];
    for (const double value : values) {
        if (std::isnan(value) || column.spread == 0)
            continue;
        if (!column.plausible.empty() && (value < column.plausible[0] || value > column.plausible[1]) &&
            column.strays++ == 0)
            column.firstStray = value;
        const double spreads = std::clamp((value - column.mean) / column.spread, -10.0, 10.0);
        ++column.numbers;
        column.sum += spreads;
        column.far += std::abs(spreads) > farSpreads ? 1 : 0;
        column.low = std::min(column.low, value);
        column.high = std::max(column.high, value);
    }
}

void DriftWatch::addCounts(int feature, std::int64_t cells, std::int64_t gaps, std::int64_t unknown)
{
    Watched& column = m_columns[feature + 1];
    column.cells += cells;
    column.gaps += gaps;
    column.unknown += unknown;
}

std::string DriftWatch::Watched::complaint() const
{
    if (cells - gaps >= leastWatchedRows / 2 &&
        static_cast<double>(unknown) > (0.5 + pooledShare) * static_cast<double>(cells - gaps))
        return fmt::format("has mostly values that the context does not know ({} of {})", unknown, cells - gaps);
    if (cells >= leastWatchedRows && gaps == cells && std::pow(usualMissingShare, cells) < 0.001)
        return "is empty in every row";
    const auto count = static_cast<double>(numbers);
    // The training rows too may have had one in a few hundred.
    std::string ofStrays =
        200 * strays < numbers || strays == 0
            ? ""
            : fmt::format("has {} far outside the training rows', which were around {} ± {}, such as {}",
                          counted(strays, "value"), numberText(mean, 3), numberText(spread, 2),
                          numberText(firstStray, 6));
    // Queries rightly come later than the training rows.
    const bool areLater = isDate(kind) && sum > 0 && high - mean < std::max(10 * spread, mostLaterDays);
    if (numbers < leastWatchedRows || areLater)
        return ofStrays;
    const bool isFar =
        static_cast<double>(far) > 0.2 * count + std::sqrt(count) || std::abs(sum) > 2 * count + 3 * std::sqrt(count);
    // A day's queries rightly span little time.
    const bool isNarrow = kind == ValueKind::Number && high > low && high - low < 0.05 * middle;
    if (!isFar && !isNarrow)
        return ofStrays;
    return fmt::format(
        "runs from {} to {}, where the training rows were around {}{}", quantityText(low, kind, 3),
        quantityText(high, kind, 3), quantityText(mean, kind, 3),
        kind == ValueKind::Number ? fmt::format(" ± {}, so it may be in other units", numberText(spread, 2)) : "");
}

Notes DriftWatch::notes() const
{
    Notes notes;
    if (m_blankRows > 0)
        notes.push_back(
            {"drift",
             fmt::format("The queries have {} in which every feature is blank or unknown", counted(m_blankRows, "row")),
             "fill those in, or leave them out"});
    for (const Watched& column : m_columns) {
        if (const std::string complaint = column.complaint(); !complaint.empty())
            notes.push_back({"drift", fmt::format("In the queries, column {} {}", inQuotes(column.name), complaint),
                             "check that it is written as it was in the training rows", column.name});
    }
    return notes;
}

} // namespace icd
