#pragma once

#include "core/nn/weights/linear.h"
#include "core/simd/tile.h"

// Between tensors and tiles.
namespace icd::fused {

/// One matrix of a contiguous tensor [..., rows, columns], counting through the leading axes.
inline Eigen::Map<Matrix> planeOf(const at::Tensor& tensor, std::int64_t index = 0)
{
    const std::int64_t rows = tensor.size(-2);
    const std::int64_t columns = tensor.size(-1);
    return {tensor.data_ptr<float>() + index * rows * columns, rows, columns};
}

inline Eigen::Map<const Eigen::VectorXf> vectorOf(const at::Tensor& tensor)
{
    return {tensor.const_data_ptr<float>(), tensor.numel()};
}

inline Factor asFactor(const at::Tensor& matrix)
{
    return {matrix.const_data_ptr<float>(), matrix.stride(-2), matrix.stride(-1)};
}

/// weight · input + bias + start, for an input of [inputs, table rows].
Tile forward(const Linear& layer, Block input, const Tile& start = {});

/// The gradient of a linear layer's input, from that of its output.
Tile backward(const at::Tensor& weight, Block gradient);

} // namespace icd::fused
