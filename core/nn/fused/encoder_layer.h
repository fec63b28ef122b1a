#pragma once

#include "core/nn/weights/linear.h"

namespace icd {

struct LayerNorm {
    at::Tensor gain;
    at::Tensor bias;
};

/// One transformer layer of TabPFN v1, given the context's keys and values.
struct EncoderLayer {
    int heads = 0;
    Linear query, mix, up, down;
    LayerNorm afterAttention, afterMlp;

    /// Tokens [B, rows, E] attend to the context, whether they belong to it or are queries.
    /// `context` is [B, n, 2 E]: each row's keys, and then its values.
    at::Tensor operator()(const at::Tensor& tokens, const at::Tensor& context) const;
    /// The weights [B, heads, rows, n] of that attention, which the layer itself never stores.
    at::Tensor attention(const at::Tensor& tokens, const at::Tensor& context) const;
};

} // namespace icd
