#include "core/fused/primitives.h"

#include <numbers>

#ifdef __AVX512F__
#include <immintrin.h>
#endif

namespace icd::fused {
namespace {

// A product's running sums take 6 × panelVectors registers, of 32 with AVX-512 and of 16 otherwise.
#if defined(__AVX512F__)
constexpr int lanes = 16;
constexpr int panelVectors = 4;
#elif defined(__AVX2__)
constexpr int lanes = 8;
constexpr int panelVectors = 2;
#else
constexpr int lanes = 4;
constexpr int panelVectors = 2;
#endif

using Vector [[gnu::vector_size(4 * lanes), gnu::may_alias]] = float;

// NOLINTNEXTLINE(readability-non-const-parameter): the result is written to.
Vector& at(float* numbers, int column)
{
    return *reinterpret_cast<Vector*>(numbers + column);
}

Vector at(const float* numbers, int column)
{
    return *reinterpret_cast<const Vector*>(numbers + column);
}

Vector& at(Block block, int row, int column)
{
    return at(block.data + static_cast<std::ptrdiff_t>(row) * block.width, column);
}

/// 2^x for x from 0 to 1, to a relative 2e-7.
[[gnu::always_inline]] inline Vector powerOfTwo(Vector x)
{
    // NOLINTBEGIN(modernize-use-std-numbers): a minimax fit, whose slope is only near ln 2.
    return 0.999999925F +
           x * (0.693153073F + x * (0.240153618F + x * (0.0558263169F + x * (0.00898934067F + x * 0.00187757667F))));
    // NOLINTEND(modernize-use-std-numbers)
}

/// exp(x) for x up to 0. It stops at 2^-100, so that products with it never turn denormal.
[[gnu::always_inline]] inline Vector exponential(Vector x)
{
    x *= std::numbers::log2e_v<float>;
#ifdef __AVX512F__
    // The masked forms, because GCC 12 warns about the others. With x last, a NaN passes through.
    constexpr __mmask16 all = 0xffff;
    x = _mm512_maskz_min_ps(all, Vector{}, _mm512_maskz_max_ps(all, Vector{} - 100, x));
    return _mm512_maskz_scalef_ps(all, powerOfTwo(_mm512_maskz_reduce_ps(all, x, _MM_FROUND_TO_NEG_INF)), x);
#else
    x = -100.0F > x ? -100.0F : x;
    x = 0.0F < x ? 0.0F : x;
    // Adding 1.5 × 2^23 rounds to a whole number, and leaves it in the lowest bits. 127 is the exponent's bias.
    constexpr float rounder = 12582912.0F + 127;
    using Bits [[gnu::vector_size(sizeof(Vector))]] = unsigned;
    const Vector shifted = (x - 0.5F) + rounder;
    return powerOfTwo(x - (shifted - rounder)) * __builtin_bit_cast(Vector, __builtin_bit_cast(Bits, shifted) << 23);
#endif
}

struct Product {
    Block out;
    Factor left;
    Block right;
    const float* start;
};

template <int Rows, int Vectors>
void multiplyPatch(const Product& product, int row, int column)
{
    const auto [out, left, right, start] = product;
    Vector sums[Rows][Vectors]; // NOLINT(modernize-avoid-c-arrays): see primitives.h on inline functions.
#pragma GCC unroll 32
    for (int index = 0; index < Rows * Vectors; ++index)
        sums[index / Vectors][index % Vectors] =
            start == nullptr
                ? Vector{}
                : at(start + std::ptrdiff_t{row + index / Vectors} * out.width, column + index % Vectors * lanes);
    const float* factors = left.data + row * left.rowStride;
    for (int depth = 0; depth < right.rows; ++depth, factors += left.columnStride) {
#pragma GCC unroll 32
        for (int index = 0; index < Rows * Vectors; ++index)
            sums[index / Vectors][index % Vectors] +=
                factors[index / Vectors * left.rowStride] * at(right, depth, column + index % Vectors * lanes);
    }
#pragma GCC unroll 32
    for (int index = 0; index < Rows * Vectors; ++index)
        at(out, row + index / Vectors, column + index % Vectors * lanes) = sums[index / Vectors][index % Vectors];
}

/// From `row` down, in patches that get lower as the rows run out.
template <int Rows, int Vectors>
void multiplyPanel(const Product& product, int row, int column)
{
    for (; row + Rows <= product.out.rows; row += Rows)
        multiplyPatch<Rows, Vectors>(product, row, column);
    if constexpr (Rows > 1)
        multiplyPanel<(Rows > 4 ? 4 : Rows / 2), Vectors>(product, row, column);
}

/// From `column` on, in panels that get narrower as the columns run out.
template <int Vectors>
void multiplyPanels(const Product& product, int column)
{
    for (; column + Vectors * lanes <= product.out.width; column += Vectors * lanes)
        multiplyPanel<(2 * Vectors <= panelVectors ? 8 : 6), Vectors>(product, 0, column);
    if constexpr (Vectors > 1)
        multiplyPanels<Vectors - 1>(product, column);
}

void multiply(Block out, Factor left, Block right, const float* start)
{
    multiplyPanels<panelVectors>({out, left, right, start}, 0);
}

Vector exponentiateColumns(Block scores, int column, Vector offset)
{
    Vector sum{};
#pragma GCC unroll 4
    for (int row = 0; row < scores.rows; ++row)
        sum += at(scores, row, column) = exponential(at(scores, row, column) + offset);
    return sum;
}

void exponentiate(Block scores, const float* offsets, float* sums)
{
    for (int column = 0; column < scores.width; column += lanes)
        at(sums, column) += exponentiateColumns(scores, column, at(offsets, column));
}

void softmax(Block scores)
{
    for (int column = 0; column < scores.width; column += lanes) {
        Vector largest = at(scores, 0, column);
        for (int row = 1; row < scores.rows; ++row)
            largest = at(scores, row, column) > largest ? at(scores, row, column) : largest;
        const Vector share = 1 / exponentiateColumns(scores, column, -largest);
        for (int row = 0; row < scores.rows; ++row)
            at(scores, row, column) *= share;
    }
}

void softmaxBackward(Block gradient, Block weights, const float* means)
{
    for (int column = 0; column < gradient.width; column += lanes) {
        const Vector mean = at(means, column);
#pragma GCC unroll 4
        for (int row = 0; row < gradient.rows; ++row)
            at(gradient, row, column) = at(weights, row, column) * (at(gradient, row, column) - mean);
    }
}

void gelu(Block values, Block slopes)
{
    for (int index = 0; index < values.rows * values.width; index += lanes) {
        // The normal tail by formula 26.2.17 of Abramowitz and Stegun, which is within 8e-8.
        const Vector x = at(values.data, index);
        const Vector density = 0.398942280F * exponential(-0.5F * x * x);
        const Vector t = 1 / (1 + 0.2316419F * (x < 0 ? -x : x));
        const Vector tail =
            density * t *
            (0.319381530F + t * (-0.356563782F + t * (1.781477937F + t * (-1.821255978F + t * 1.330274429F))));
        const Vector share = x < 0 ? tail : 1 - tail;
        at(values.data, index) = x * share;
        if (slopes.data != nullptr)
            at(slopes.data, index) = share + x * density;
    }
}

Vector columnMeans(Block block, int column)
{
    Vector sum{};
    for (int row = 0; row < block.rows; ++row)
        sum += at(block, row, column);
    return sum / static_cast<float>(block.rows);
}

void normalise(Block out, Block values, float* gains, bool centre, float epsilon)
{
    for (int column = 0; column < values.width; column += lanes) {
        const Vector mean = centre ? columnMeans(values, column) : Vector{};
        Vector squares{};
        for (int row = 0; row < values.rows; ++row)
            squares += (at(values, row, column) - mean) * (at(values, row, column) - mean);
        Vector spread = squares / static_cast<float>(values.rows) + epsilon;
        for (int lane = 0; lane < lanes; ++lane)
            spread[lane] = __builtin_sqrtf(spread[lane]);
        const Vector gain = at(gains, column) = 1 / spread;
        for (int row = 0; row < values.rows; ++row)
            at(out, row, column) = (at(values, row, column) - mean) * gain;
    }
}

void normaliseBackward(Block gradient, Block normalised, const float* gains, bool centre)
{
    for (int column = 0; column < gradient.width; column += lanes) {
        const Vector mean = centre ? columnMeans(gradient, column) : Vector{};
        Vector along{};
        for (int row = 0; row < gradient.rows; ++row)
            along += at(gradient, row, column) * at(normalised, row, column);
        along /= static_cast<float>(gradient.rows);
        const Vector gain = at(gains, column);
        for (int row = 0; row < gradient.rows; ++row)
            at(gradient, row, column) = (at(gradient, row, column) - mean - along * at(normalised, row, column)) * gain;
    }
}

} // namespace

const Primitives ICD_PRIMITIVES{multiply, exponentiate, softmax, softmaxBackward, gelu, normalise, normaliseBackward};

} // namespace icd::fused
