#pragma once

#include "core/nn/fused/perceptron.h"

// Shapes in this folder put a table's rows last, where Torch and the fused operators both vectorise best.
// B tables, n context rows, R rows of either kind, F columns, C classes, E width, L layers, H heads.

namespace icd {

/// The sizes of a `kernel` network. The defaults are those of the built-in one.
struct KernelDesign {
    std::int64_t width = 48;
    std::int64_t layers = 5;
    std::int64_t heads = 4;
    std::int64_t valueWidth = 4; ///< Per head and class.
    std::int64_t bins = 10;

    static KernelDesign of(const Checkpoint& checkpoint);

    std::int64_t allHeads() const { return layers * heads; }
    std::int64_t attendedWidth() const { return heads * valueWidth + additiveWidth; }
    /// Per column: one for naive Bayes, one for each additive head and one for the warp.
    std::int64_t gates() const { return layers + 2; }

    /// Up to this length, all of a context counts towards the columns' relevance, and so its order changes nothing.
    static constexpr std::int64_t relevanceRows = 1024;
    static constexpr std::int64_t additiveWidth = 2;
    static constexpr std::int64_t columnFacts = 10;
    static constexpr std::int64_t rowFacts = 5;
    static constexpr std::int64_t gapFacts = 5;
    static constexpr std::int64_t gapWidth = 16;
};

struct Mlp {
    Linear up;
    Linear down;

    static Mlp from(const Checkpoint& checkpoint, const std::string& name, std::int64_t inputs, std::int64_t hidden,
                    std::int64_t outputs)
    {
        return {Linear::from(checkpoint, name + ".0", hidden, inputs),
                Linear::from(checkpoint, name + ".2", outputs, hidden)};
    }

    at::Tensor operator()(const at::Tensor& input) const { return passThrough({up, down}, input); }
};

/// weight · tokens, for tokens [B × C, inputs, R].
inline at::Tensor onTokens(const at::Tensor& weight, const at::Tensor& tokens)
{
    return weight.expand({tokens.size(0), -1, -1}).bmm(tokens);
}

/// The context's part of a tensor [B, ..., R] whose rows may go on with queries.
inline at::Tensor firstRows(const at::Tensor& rows, std::int64_t count)
{
    return rows.size(-1) == count ? rows : rows.narrow(-1, 0, count);
}

inline std::string kernelLayerPrefix(int layer)
{
    return "layers." + std::to_string(layer) + ".";
}

Checkpoint freshKernel(std::uint64_t seed);

} // namespace icd
