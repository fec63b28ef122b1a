#pragma once

#include "core/base/matrix.h"
#include "core/base/random.h"

#include <type_traits>

// Histogram search for oblivious trees, whose nodes of one depth all share a cut.

namespace icd {

using FloatPair [[gnu::vector_size(8)]] = float;
using FloatQuad [[gnu::vector_size(16)]] = float;
/// Bit d says to which side of the dth cut a row lies, so a tree has at most eight.
using LeafOfRow = std::vector<std::uint8_t>;

struct BinnedColumn {
    std::vector<std::uint8_t> ofRow;
    int bins = 0;
};

/// By the first `learnt` cells. A value that k rows share gets the room of √k, so that a spike takes few of the bins.
BinnedColumn binned(const Eigen::VectorXf& cells, int learnt, int mostBins, Random& random);

struct ObliviousCut {
    int column = -1;
    int bin = 0; ///< Rows in later bins go right.
};

/// Takes the rows from `first` on through a tree's cut at that depth.
void descend(LeafOfRow& leaves, int first, const BinnedColumn& column, int bin, int depth);

/// Finds a tree's cuts from `Width` numbers for each row: one gradient or three, and then the hessian.
template <int Width>
class CutSearch {
public:
    using Slopes = std::conditional_t<Width == 2, FloatPair, FloatQuad>;

    CutSearch(const std::vector<BinnedColumn>& columns, int depth, float penalty)
        : m_columns(columns), m_depth(depth), m_penalty(penalty)
    {
    }

    /// Among some rows and columns. Gains vary at random by about `noise`, so that weak cuts take turns. `leaves` start
    /// as zeros, and may cover further rows.
    std::vector<ObliviousCut> grow(const std::vector<Slopes>& slopes, const std::vector<int>& rows,
                                   const std::vector<int>& columns, float noise, LeafOfRow& leaves, Random& random);

private:
    struct Entry {
        int row;
        int leaf;
    };

    bool gatherLesserSide(const std::vector<Slopes>& slopes, const std::vector<int>& rows, const LeafOfRow& leaves,
                          int depth);
    void fill(std::vector<Slopes>& sums, const BinnedColumn& column, int depth, bool countsRight);
    std::pair<float, int> bestCutOf(const std::vector<Slopes>& sums, int bins, int depth, float noise, Random& random);

    const std::vector<BinnedColumn>& m_columns;
    int m_depth;
    float m_penalty;
    /// For each of a tree's columns, [leaves, bins]. The bins are made even in number, and each sums those before it.
    std::vector<std::vector<Slopes>> m_histograms;
    std::vector<Slopes> m_counted;
    std::vector<Entry> m_entries; ///< The lesser side's rows,
    std::vector<Slopes> m_slopes; ///< their slopes,
    std::size_t m_count = 0;      ///< and how many they are.
    std::vector<FloatQuad> m_gains;
};

} // namespace icd
