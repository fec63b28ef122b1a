#pragma once

#include "core/base/rows.h"
#include "core/model/device.h"

#include <ATen/ATen.h>

namespace icd {

using Tensors = std::vector<at::Tensor>;

inline at::TensorOptions floatsOn(Device device)
{
    return at::TensorOptions(at::kFloat).device(device == Device::Cuda ? at::kCUDA : at::kCPU);
}

// These conversions all copy, so that no tensor borrows memory from a value or the reverse.

inline at::Tensor toTensor(const Eigen::Ref<const Matrix>& matrix, const at::TensorOptions& options)
{
    const at::Tensor host = at::empty({matrix.rows(), matrix.cols()}, at::kFloat);
    Eigen::Map<Matrix>(host.data_ptr<float>(), matrix.rows(), matrix.cols()) = matrix;
    return host.to(options);
}

inline at::Tensor toIndexTensor(const std::vector<int>& indices, at::Device device)
{
    const at::Tensor host = at::tensor(indices, at::kInt).to(at::kLong);
    // Only a copy from pinned memory lets the host run ahead of the GPU.
    return (device.is_cuda() ? host.pin_memory() : host).to(device, at::kLong, /*non_blocking=*/true);
}

inline Matrix toMatrix(const at::Tensor& tensor)
{
    const at::Tensor host = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
    return Eigen::Map<const Matrix>(host.const_data_ptr<float>(), host.size(0), host.size(1));
}

} // namespace icd
