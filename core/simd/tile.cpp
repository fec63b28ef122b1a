#include "core/simd/tile.h"

#include <cstring>

namespace icd::fused {

Tile::Tile(std::int64_t rows, std::int64_t columns)
{
    const int lanes = primitives().lanes;
    const std::int64_t width = (columns + lanes - 1) & -lanes;
    // Aligned by hand, because glibc's aligned allocation is several times slower than its plain one.
    constexpr std::size_t alignment = 64;
    const std::size_t bytes = rows * width * sizeof(float);
    std::size_t space = bytes + alignment;
    void* start = std::malloc(space);
    if (start == nullptr)
        throw std::bad_alloc();
    m_storage.reset(start);
    m_block = {static_cast<float*>(std::align(alignment, bytes, start, space)), static_cast<int>(rows),
               static_cast<int>(width)};
}

Tile Tile::copyOf(const Eigen::Ref<const Matrix>& source)
{
    Tile tile(source.rows(), source.cols());
    if (tile.width() > source.cols())
        std::memset(tile.data(), 0, sizeof(float) * tile.rows() * tile.width());
    for (int row = 0; row < tile.rows(); ++row)
        std::memcpy(tile.slice(row, 1).data, source.row(row).data(), sizeof(float) * source.cols());
    return tile;
}

void Tile::copyTo(Eigen::Ref<Matrix> target, int firstRow) const
{
    for (int row = 0; row < target.rows(); ++row)
        std::memcpy(target.row(row).data(), slice(firstRow + row, 1).data, sizeof(float) * target.cols());
}

Tile Tile::zeros(std::int64_t rows, std::int64_t columns)
{
    Tile tile(rows, columns);
    std::memset(tile.data(), 0, sizeof(float) * tile.rows() * tile.width());
    return tile;
}

} // namespace icd::fused
