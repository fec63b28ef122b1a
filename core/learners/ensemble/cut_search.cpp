#include "core/learners/ensemble/cut_search.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace icd {
namespace {

constexpr float binNoiseShare = 0.3F; // Of the noise between columns.

template <int Width>
FloatQuad hessiansOf(FloatQuad sums)
{
    return Width == 2 ? __builtin_shufflevector(sums, sums, 1, 1, 3, 3)
                      : __builtin_shufflevector(sums, sums, 3, 3, 3, 3);
}

} // namespace

BinnedColumn binned(const Eigen::VectorXf& cells, int learnt, int mostBins, Random& random)
{
    std::vector<float> sorted(cells.begin(), cells.begin() + std::min(learnt, 10'000));
    std::ranges::sort(sorted);
    std::vector<std::pair<float, double>> gaps; // A threshold, and the room below it.
    double room = 0;
    for (auto first = sorted.begin(); first != sorted.end();) {
        const auto last = std::upper_bound(first, sorted.end(), *first);
        room += std::sqrt(last - first);
        if (last != sorted.end())
            gaps.emplace_back(std::min(std::midpoint(*first, *last), std::nextafter(*last, *first)), room);
        first = last;
    }
    std::vector<float> edges;
    const double width = std::ssize(gaps) < mostBins ? 0 : room / (mostBins - 1);
    double due = width * random.uniform();
    for (const auto& [threshold, below] : gaps) {
        if (below >= due) {
            edges.push_back(threshold);
            due = below + width;
        }
    }
    BinnedColumn column{std::vector<std::uint8_t>(cells.size()), static_cast<int>(edges.size()) + 1};
    edges.resize(std::bit_ceil(edges.size() + 1), std::numeric_limits<float>::infinity());
    for (int row = 0; row < cells.size(); ++row) { // A binary search with no branch to mispredict.
        std::size_t bin = 0;
        for (std::size_t half = edges.size() / 2; half > 0; half /= 2)
            bin += edges[bin + half - 1] < cells[row] ? half : 0;
        column.ofRow[row] = static_cast<std::uint8_t>(bin);
    }
    return column;
}

void descend(LeafOfRow& leaves, int first, const BinnedColumn& column, int bin, int depth)
{
    using Bytes [[gnu::vector_size(16)]] = std::uint8_t;
    const auto last = static_cast<std::uint8_t>(bin);
    const auto bit = static_cast<std::uint8_t>(1U << depth);
    const std::uint8_t* bins = column.ofRow.data() + first;
    std::size_t row = 0;
    for (; row + sizeof(Bytes) <= leaves.size(); row += sizeof(Bytes)) {
        Bytes own;
        Bytes found;
        std::memcpy(&own, bins + row, sizeof own);
        std::memcpy(&found, &leaves[row], sizeof found);
        found |= __builtin_bit_cast(Bytes, own > last) & bit;
        std::memcpy(&leaves[row], &found, sizeof found);
    }
    for (; row < leaves.size(); ++row)
        leaves[row] |= bins[row] > last ? bit : 0;
}

template <int Width>
std::vector<ObliviousCut> CutSearch<Width>::grow(const std::vector<Slopes>& slopes, const std::vector<int>& rows,
                                                 const std::vector<int>& columns, float noise, LeafOfRow& leaves,
                                                 Random& random)
{
    std::vector<ObliviousCut> cuts;
    m_histograms.resize(columns.size());
    for (int depth = 0; depth < m_depth; ++depth) {
        const bool countsRight = gatherLesserSide(slopes, rows, leaves, depth);
        ObliviousCut best;
        float bestGain = -std::numeric_limits<float>::infinity();
        for (std::size_t slot = 0; slot < columns.size(); ++slot) {
            const int column = columns[slot];
            fill(m_histograms[slot], m_columns[column], depth, countsRight);
            const auto [gain, bin] = bestCutOf(m_histograms[slot], m_columns[column].bins, depth, noise, random);
            if (gain > bestGain)
                std::tie(bestGain, best) = std::pair(gain, ObliviousCut{column, bin});
        }
        if (best.column < 0)
            break;
        descend(leaves, 0, m_columns[best.column], best.bin, depth);
        cuts.push_back(best);
    }
    return cuts;
}

/// Of the last cut. The other side's histograms are what the parents' have beyond these. Returns whether it is the
/// right.
template <int Width>
bool CutSearch<Width>::gatherLesserSide(const std::vector<Slopes>& slopes, const std::vector<int>& rows,
                                        const LeafOfRow& leaves, int depth)
{
    const int bit = (1 << depth) / 2;
    std::size_t right = 0;
    for (const int row : rows)
        right += (leaves[row] & bit) != 0 ? 1 : 0;
    const int wanted = 2 * right < rows.size() ? bit : 0;
    m_entries.resize(rows.size() + 1);
    m_slopes.resize(rows.size() + 1);
    std::size_t count = 0;
    for (const int row : rows) {
        m_entries[count] = {row, leaves[row] & ~bit};
        m_slopes[count] = slopes[row];
        count += (leaves[row] & bit) == wanted ? 1 : 0;
    }
    m_count = count;
    return wanted != 0;
}

template <int Width>
void CutSearch<Width>::fill(std::vector<Slopes>& sums, const BinnedColumn& column, int depth, bool countsRight)
{
    const std::size_t width = (column.bins + 1) & ~1;
    const std::size_t parents = std::max(1, (1 << depth) / 2);
    sums.resize(width << (m_depth - 1));
    m_counted.assign(width * parents, Slopes{});
    Slopes* counted = m_counted.data();
    const std::uint8_t* bins = column.ofRow.data();
    const Entry* entries = m_entries.data();
    const Slopes* slopes = m_slopes.data();
#pragma GCC unroll 4
    for (std::size_t entry = 0; entry < m_count; ++entry)
        counted[entries[entry].leaf * width + bins[entries[entry].row]] += slopes[entry];
    for (std::size_t leaf = 0; leaf < parents; ++leaf, counted += width) {
        Slopes* parent = &sums[leaf * width];
        Slopes* lesser = parent + (countsRight ? parents * width : 0);
        Slopes* greater = parent + (countsRight || depth == 0 ? 0 : parents * width);
        Slopes sum{};
        for (std::size_t bin = 0; bin < width; ++bin) {
            sum += counted[bin];
            greater[bin] = parent[bin] - sum;
            lesser[bin] = sum;
        }
    }
}

template <int Width>
std::pair<float, int> CutSearch<Width>::bestCutOf(const std::vector<Slopes>& sums, int bins, int depth, float noise,
                                                  Random& random)
{
    const int width = (bins + 1) & ~1;
    m_gains.assign(width * Width / 4, FloatQuad{});
    for (int leaf = 0; leaf < 1 << depth; ++leaf) {
        const Slopes* own = &sums[static_cast<std::size_t>(leaf) * width];
        const Slopes all = own[width - 1];
        if (all[Width - 1] < 1e-4F)
            continue;
        const FloatQuad total{all[0], all[1], all[2 % Width], all[3 % Width]};
        for (std::size_t slot = 0; slot < m_gains.size(); ++slot) {
            FloatQuad left;
            std::memcpy(&left, own + slot * 4 / Width, sizeof left);
            const FloatQuad right = total - left;
            const FloatQuad leftWeight = hessiansOf<Width>(left) + m_penalty;
            const FloatQuad rightWeight = hessiansOf<Width>(right) + m_penalty;
            m_gains[slot] += (left * left * rightWeight + right * right * leftWeight) / (leftWeight * rightWeight);
        }
    }
    std::pair best(-std::numeric_limits<float>::infinity(), 0);
    for (int bin = 0; bin + 1 < bins; ++bin) {
        const FloatQuad& gains = m_gains[bin * Width / 4];
        const float gain = (Width == 2 ? gains[bin % 2 * 2] : gains[0] + gains[1] + gains[2]) +
                           noise * binNoiseShare * (static_cast<float>(random.bits() >> 40) * 0x1p-23F - 1);
        if (gain > best.first)
            best = {gain, bin};
    }
    best.first += noise * static_cast<float>(random.uniform(-1, 1) + random.uniform(-1, 1));
    return best;
}

template class CutSearch<2>;
template class CutSearch<4>;

} // namespace icd
