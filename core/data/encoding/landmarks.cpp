#include "core/data/encoding/landmarks.h"

#include "core/data/table/round_numbers.h"

#include <algorithm>
#include <cmath>

namespace icd {
namespace {

constexpr int usualLandmarks = 128;
constexpr std::size_t mostNumericCodes = 64;
constexpr std::size_t fewNumericCodes = 12;

class SortedColumn {
public:
    SortedColumn(const Column& column, const std::vector<int>& rows, const MinGroup& group)
        : m_cells(*column.numbers), m_kind(column.kind), m_group(group)
    {
        std::vector<std::pair<double, int>> known;
        for (const int row : rows) {
            if (!std::isnan(m_cells[row]))
                known.emplace_back(m_cells[row], row);
        }
        std::ranges::sort(known);
        for (const auto& [value, row] : known) {
            if (m_rows.empty() || value != m_cells[m_rows.back()])
                m_starts.push_back(static_cast<int>(m_rows.size()));
            m_rows.push_back(row);
            m_isWhole = m_isWhole && value == std::floor(value);
        }
        m_starts.push_back(static_cast<int>(m_rows.size()));
        for (int run = 0; run < runs(); ++run)
            m_commonest = std::max(m_commonest, length(run, run + 1));
    }

    std::vector<double> landmarks() const
    {
        if (runs() == 0)
            return {};
        if (const std::vector<double> shared = sharedValues(0, runs()); shared.size() > 1 && holdsCodes())
            return shared;
        // A short table can spare fewer rows at its ends.
        const int spare = (m_group.count(m_rows, 4 * m_group.size) - 2 * m_group.size) / 2;
        const int outer = std::clamp(spare, 0, m_group.size - 1);
        int first = 0;
        int last = runs();
        while (first < last && m_group.count(rowsOf(0, first + 1), outer + 1) <= outer)
            ++first;
        while (first < last && m_group.count(rowsOf(last - 1, runs()), outer + 1) <= outer)
            --last;
        return ofBlocks(first, last);
    }

private:
    // A run is the rows of one value.
    int runs() const { return static_cast<int>(m_starts.size()) - 1; }
    int length(int first, int last) const { return m_starts[last] - m_starts[first]; }
    double valueOf(int run) const { return m_cells[m_rows[m_starts[run]]]; }
    std::span<const int> rowsOf(int first, int last) const
    {
        return std::span(m_rows).subspan(m_starts[first], length(first, last));
    }
    bool isShared(int run) const { return m_group.isMetBy(rowsOf(run, run + 1)); }

    std::vector<double> sharedValues(int first, int last) const
    {
        std::vector<double> values;
        for (int run = first; run < last; ++run) {
            if (isShared(run))
                values.push_back(valueOf(run));
        }
        return values;
    }

    /// Whether the values repeat so well that a number between them would be no valid cell.
    bool holdsCodes() const
    {
        int lone = 0;
        for (int run = 0; run < runs(); ++run)
            lone += m_group.count(rowsOf(run, run + 1), 2) == 1 ? 1 : 0;
        const auto count = static_cast<std::size_t>(runs());
        const bool areCounts = m_isWhole && 2 * runs() > valueOf(runs() - 1) - valueOf(0);
        return count <= fewNumericCodes ||
               (count <= mostNumericCodes && !areCounts && 20 * lone <= length(0, runs()) - m_commonest);
    }

    double landmarkOf(int first, int last) const
    {
        // A decimal that several rows share, such as a fare, is rounded too.
        const double leeway =
            first + 1 == last && !m_isWhole && m_kind == ValueKind::Number && first > 0 && last < runs()
                ? std::min({std::abs(valueOf(first)) / 200, valueOf(first) - valueOf(first - 1),
                            valueOf(last) - valueOf(first)})
                : 0;
        const double roundest = roundestIn(valueOf(first) - leeway, valueOf(last - 1) + leeway, m_kind);
        // Whole numbers that repeat well may be codes, however many there are.
        const bool repeats = m_isWhole && length(first, last) >= usualMinGroup * (last - first);
        const std::vector<double> shared = repeats ? sharedValues(first, last) : std::vector<double>();
        return shared.empty() ? roundest
                              : std::ranges::min(shared, {}, [&](double value) { return std::abs(value - roundest); });
    }

    std::vector<double> ofBlocks(int first, int last) const
    {
        const int usual = (length(0, runs()) - m_commonest) / usualLandmarks + 1;
        std::vector<double> found;
        for (int start = first, end = first + 1; end <= last; ++end) {
            // Blocks are shorter towards the ends, where rows lie far apart.
            const int wanted = std::min({usual, length(first, start) + 1, length(start, last) / 2});
            const bool precedesTie = end < last && length(end, end + 1) >= std::max(usual, 2) && isShared(end);
            if (length(start, end) < wanted && !precedesTie)
                continue;
            const bool isEnough = m_group.isMetBy(rowsOf(start, end));
            if (isEnough)
                found.push_back(landmarkOf(start, end));
            if (isEnough || precedesTie)
                start = end;
        }
        std::ranges::sort(found);
        found.erase(std::ranges::unique(found).begin(), found.end());
        return found;
    }

    const std::vector<double>& m_cells;
    ValueKind m_kind;
    const MinGroup& m_group;
    std::vector<int> m_rows;   ///< By their values.
    std::vector<int> m_starts; ///< Of each run among those, and then their end.
    int m_commonest = 0;       ///< The longest run's rows.
    bool m_isWhole = true;
};

} // namespace

std::vector<double> landmarksOf(const Column& column, const std::vector<int>& rows, const MinGroup& group)
{
    return SortedColumn(column, rows, group).landmarks();
}

std::vector<double> boundsOf(const Column& column, const std::vector<double>& landmarks)
{
    const auto endOf = [&](double landmark, double outwards) {
        double end = outwards * std::numeric_limits<double>::max();
        for (const double bound : {landmark, 0.0, 1.0, 100.0}) {
            const auto isBeyond = [&](double cell) { return outwards * (cell - bound) > 0; };
            const auto isAt = [&](double cell) { return cell == bound; };
            const bool isReached =
                bound == 0 || (bound == landmark ? std::ranges::count_if(*column.numbers, isAt) >= usualMinGroup
                                                 : outwards > 0 && landmark > 0.8 * bound);
            if (isReached && outwards * (bound - end) < 0 && std::ranges::none_of(*column.numbers, isBeyond))
                end = bound;
        }
        return end;
    };
    return {endOf(landmarks.front(), -1), endOf(landmarks.back(), 1)};
}

std::vector<double> plausibleRangeOf(const Column& column, const std::vector<double>& landmarks)
{
    const std::size_t last = landmarks.size() - 1;
    const double middle = landmarks[last / 2] / 2 + landmarks[(last + 1) / 2] / 2;
    const auto endOf = [&](double outer, double quartile) {
        const double tail = (outer - middle) / (quartile - middle);
        const double reach = std::isfinite(tail) ? std::clamp(tail * tail, 8.0, 100.0) : 100;
        return roundedTo(std::clamp(outer + reach * (outer - middle), -1e300, 1e300), 2);
    };
    const bool isNeverNegative = std::ranges::none_of(*column.numbers, [](double cell) { return cell < 0; });
    return {isNeverNegative ? 0 : endOf(landmarks.front(), landmarks[last / 4]),
            endOf(landmarks.back(), landmarks[last - last / 4])};
}

} // namespace icd
