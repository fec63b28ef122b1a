#pragma once

#include "core/base/matrix.h"
#include "core/simd/path.h"

#include <memory>

namespace icd::fused {

/// A table's rows are worked on this many at a time, which keeps a whole layer's activations in the nearest caches.
inline constexpr int rowsPerTile = 64;

/// The items from `begin` up to `end` are one of `shares` nearly equal runs.
struct Share {
    Share(int items, int shares, int index) : begin(items * index / shares), end(items * (index + 1) / shares) {}

    int begin;
    int end;
};

/// The rows of a table that one tile holds.
struct RowSpan {
    int first;
    int count;
};

inline int countTiles(std::int64_t rows)
{
    return static_cast<int>((rows + rowsPerTile - 1) / rowsPerTile);
}

inline RowSpan spanOfTile(int tile, std::int64_t rows)
{
    return {tile * rowsPerTile, static_cast<int>(std::min<std::int64_t>(rowsPerTile, rows - tile * rowsPerTile))};
}

/// A Block that owns its numbers. Columns beyond those asked for are padding, which `of` and `zeros` set to 0.
class Tile {
public:
    using Cells = Eigen::Map<Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>, Eigen::Aligned16>;

    Tile() = default;
    Tile(std::int64_t rows, std::int64_t columns);
    static Tile zeros(std::int64_t rows, std::int64_t columns);

    /// Quicker than `of`, for plain rows of numbers.
    static Tile copyOf(const Eigen::Ref<const Matrix>& source);
    void copyTo(Eigen::Ref<Matrix> target, int firstRow = 0) const;

    template <typename Source>
    static Tile of(const Eigen::DenseBase<Source>& source)
    {
        Tile tile(source.rows(), source.cols());
        tile.cells().leftCols(source.cols()) = source.derived().array();
        tile.cells().rightCols(tile.width() - source.cols()).setZero();
        return tile;
    }

    int rows() const { return m_block.rows; }
    int width() const { return m_block.width; }
    float* data() const { return m_block.data; }
    Cells cells() const { return {data(), rows(), width()}; }
    auto matrix(std::int64_t columns) const { return cells().leftCols(columns).matrix(); }

    operator Block() const { return m_block; }
    Block slice(int first, int count) const { return {data() + std::ptrdiff_t{first} * width(), count, width()}; }

private:
    std::unique_ptr<void, decltype(&std::free)> m_storage{nullptr, &std::free};
    Block m_block{};
};

inline Factor asFactor(Block block)
{
    return {block.data, block.width, 1};
}

inline Factor transposed(Factor factor)
{
    return {factor.data, factor.columnStride, factor.rowStride};
}

inline void setProduct(Block out, Factor left, Block right)
{
    primitives().multiply(out, left, right, nullptr);
}

inline void addProduct(Block out, Factor left, Block right)
{
    primitives().multiply(out, left, right, out.data);
}

} // namespace icd::fused
