#pragma once

#include <cstddef>

// The only code that uses vector instructions directly. primitives.cpp is compiled once for each instruction set, so
// this header must stay free of inline functions: the linker could otherwise keep a copy that the processor cannot run.

namespace icd::fused {

/// Row-major numbers. Usually each column is one row of a table, so that its features lie across the vectors and no
/// sum has to run along one.
struct Block {
    float* data;
    int rows;
    int width;
};

/// A matrix that is read one number at a time, and so may have any layout.
struct Factor {
    const float* data;
    std::ptrdiff_t rowStride;
    std::ptrdiff_t columnStride;
};

/// Each `float*` beside a block holds one number for each of its columns.
struct Primitives {
    int lanes; ///< Of a vector. Every block's width is a multiple of this, and its rows are aligned to it.
    /// out = left · right + start. `start` has the shape of `out`, and may be `out` itself or null.
    void (*multiply)(Block out, Factor left, Block right, const float* start);
    /// out = 2^(left · right + left's next column + offsets), which must be at most 1. It is added to `sums`.
    void (*weigh)(Block out, Factor left, Block right, const float* offsets, float* sums);
    /// Down each column.
    void (*softmax)(Block scores);
    /// gradient = weights × (gradient - means), where a mean is Σ weights × gradient over all keys.
    void (*softmaxBackward)(Block gradient, Block weights, const float* means);
    /// values = GELU(values). `slopes` gets its derivative, unless that block has no data.
    void (*gelu)(Block values, Block slopes);
    /// Gives each column a mean square of 1, after taking its mean off if `centre`. `gains` gets the factors.
    void (*normalise)(Block out, Block values, float* gains, bool centre, float epsilon);
    void (*normaliseBackward)(Block gradient, Block normalised, const float* gains, bool centre);
};

extern const Primitives genericPrimitives;
extern const Primitives avx2Primitives;
extern const Primitives avx512Primitives;

} // namespace icd::fused
