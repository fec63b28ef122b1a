#pragma once

#include "core/base/rows.h"
#include "core/nn/tensors/device.h"

#include <ATen/ATen.h>

namespace icd {

using Tensors = std::vector<at::Tensor>;

inline at::TensorOptions floatsOn(Device device)
{
    return at::TensorOptions(at::kFloat).device(at::Device(static_cast<at::DeviceType>(device.type), device.index));
}

inline Device deviceOf(const at::TensorOptions& options)
{
    const at::Device own = options.device();
    return own.is_cpu() ? Device::cpu() : Device{static_cast<std::int8_t>(own.type()), own.index()};
}

/// A product with a bias goes to cuBLASLt, which ignores NoTF32Guard if a Python caller has allowed 10-bit products.
inline bool biasCostsPrecision(const at::Tensor& input)
{
    return input.is_cuda() && at::globalContext().float32Precision(at::Float32Backend::CUDA, at::Float32Op::MATMUL) ==
                                  at::Float32Precision::TF32;
}

/// Moves a small CPU tensor without waiting for the GPU, which only a copy from pinned memory can do.
inline at::Tensor upload(const at::Tensor& host, const at::TensorOptions& options)
{
    const at::Tensor converted = host.to(options.dtype());
    return options.device().is_cuda() ? converted.pin_memory().to(options, /*non_blocking=*/true)
                                      : converted.to(options, /*non_blocking=*/!options.device().is_mps());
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
    return upload(at::tensor(indices, at::kInt), at::TensorOptions(at::kLong).device(device));
}

inline Matrix toMatrix(const at::Tensor& tensor)
{
    const at::Tensor host = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
    return Eigen::Map<const Matrix>(host.const_data_ptr<float>(), host.size(0), host.size(1));
}

} // namespace icd
