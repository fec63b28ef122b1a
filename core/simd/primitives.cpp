#include "core/simd/primitives.h"

#include <numbers>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace icd::fused {
namespace {

// A product's running sums take 6 × panelVectors registers, of 32 with AVX-512 or NEON and of 16 otherwise.
// For SSE2 and NEON the compiler's own vectors suffice.
#if defined(__AVX512F__)
constexpr int lanes = 16;
constexpr int panelVectors = 4;
#elif defined(__AVX2__)
constexpr int lanes = 8;
constexpr int panelVectors = 2;
#elif defined(__aarch64__)
constexpr int lanes = 4;
constexpr int panelVectors = 4;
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

// NOLINTBEGIN(modernize-avoid-c-arrays): see primitives.h on inline functions.

/// Makes each x 2^x, to a relative 2e-7, for x up to 0. It stops at 2^-100, so that products with it never turn
/// denormal. The vectors go through each stage together, since one alone would keep the processor waiting.
template <int Count>
[[gnu::always_inline]] inline void raiseTwo(Vector* x)
{
    // A minimax fit of 2^x from 0 to 1. NOLINTNEXTLINE(modernize-use-std-numbers): its slope is only near ln 2.
    constexpr float terms[]{0.00187757667F, 0.00898934067F, 0.0558263169F, 0.240153618F, 0.693153073F, 0.999999925F};
    Vector fractions[Count];
    Vector powers[Count];
#pragma GCC unroll 32
    for (int index = 0; index < Count; ++index) {
#ifdef __AVX512F__
        // The masked forms, because GCC 12 warns about the others. With x last, a NaN passes through.
        constexpr __mmask16 all = 0xffff;
        x[index] = _mm512_maskz_min_ps(all, Vector{}, _mm512_maskz_max_ps(all, Vector{} - 100, x[index]));
        fractions[index] = _mm512_maskz_reduce_ps(all, x[index], _MM_FROUND_TO_NEG_INF);
#else
#ifdef __AVX2__
        const Vector within = _mm256_min_ps(Vector{}, _mm256_max_ps(Vector{} - 100, x[index]));
#else
        const Vector raised = -100.0F > x[index] ? -100.0F : x[index];
        const Vector within = 0.0F < raised ? 0.0F : raised;
#endif
        // Adding 1.5 × 2^23 rounds to a whole number, and leaves it in the lowest bits. 127 is the exponent's bias.
        constexpr float rounder = 12582912.0F + 127;
        using Bits [[gnu::vector_size(sizeof(Vector))]] = unsigned;
        const Vector shifted = (within - 0.5F) + rounder;
        fractions[index] = within - (shifted - rounder);
        x[index] = __builtin_bit_cast(Vector, __builtin_bit_cast(Bits, shifted) << 23);
#endif
        powers[index] = Vector{} + terms[0];
    }
#pragma GCC unroll 128
    for (int index = Count; index < 6 * Count; ++index)
        powers[index % Count] = powers[index % Count] * fractions[index % Count] + terms[index / Count];
#pragma GCC unroll 32
    for (int index = 0; index < Count; ++index) {
#ifdef __AVX512F__
        x[index] = _mm512_maskz_scalef_ps(0xffff, powers[index], x[index]);
#else
        x[index] *= powers[index];
#endif
    }
}

/// exp(x) for x up to 0.
[[gnu::always_inline]] inline Vector exponential(Vector x)
{
    x *= std::numbers::log2e_v<float>;
    raiseTwo<1>(&x);
    return x;
}

/// Of `multiply`, and of `weigh` where there are `totals`.
struct Product {
    Block out;
    Factor left;
    Block right;
    const float* start;
    float* totals;
};

template <bool Weighs, int Rows, int Vectors>
void multiplyPatch(const Product& product, int row, int column)
{
    const auto [out, left, right, start, totals] = product;
    constexpr int count = Rows * Vectors;
    const float* factors = left.data + row * left.rowStride;
    Vector sums[count];
#pragma GCC unroll 32
    for (int index = 0; index < count; ++index) {
        const int place = column + index % Vectors * lanes;
        if constexpr (Weighs)
            sums[index] = at(start, place) + factors[index / Vectors * left.rowStride + right.rows * left.columnStride];
        else
            sums[index] =
                start == nullptr ? Vector{} : at(start + std::ptrdiff_t{row + index / Vectors} * out.width, place);
    }
#pragma GCC unroll 2
    for (int depth = 0; depth < right.rows; ++depth, factors += left.columnStride) {
#pragma GCC unroll 32
        for (int index = 0; index < count; ++index)
            sums[index] +=
                factors[index / Vectors * left.rowStride] * at(right, depth, column + index % Vectors * lanes);
    }
    if constexpr (Weighs) {
        constexpr int together = count % 12 == 0 ? 12 : count % 4 == 0 ? 4 : 1;
#pragma GCC unroll 32
        for (int first = 0; first < count; first += together)
            raiseTwo<together>(sums + first);
    }
#pragma GCC unroll 32
    for (int index = 0; index < count; ++index)
        at(out, row + index / Vectors, column + index % Vectors * lanes) = sums[index];
    if constexpr (Weighs) {
#pragma GCC unroll 32
        for (int index = Vectors; index < count; ++index)
            sums[index % Vectors] += sums[index];
#pragma GCC unroll 32
        for (int index = 0; index < Vectors; ++index)
            at(totals, column + index * lanes) += sums[index];
    }
}

// NOLINTEND(modernize-avoid-c-arrays)

/// From `row` down, in patches that get lower as the rows run out. Eight rows are better as two fours than as six and
/// two, which has too few sums to keep the processor busy.
template <bool Weighs, int Rows, int Vectors>
void multiplyPanel(const Product& product, int row, int column)
{
    for (; row + Rows <= product.out.rows && (Rows != 6 || row + 8 != product.out.rows); row += Rows)
        multiplyPatch<Weighs, Rows, Vectors>(product, row, column);
    if constexpr (Rows > 1)
        multiplyPanel<Weighs, (Rows > 4 ? 4 : Rows / 2), Vectors>(product, row, column);
}

/// From `column` on, in panels that get narrower as the columns run out.
template <bool Weighs, int Vectors>
void multiplyPanels(const Product& product, int column)
{
    for (; column + Vectors * lanes <= product.out.width; column += Vectors * lanes)
        multiplyPanel<Weighs, (2 * Vectors <= panelVectors ? 8 : 6), Vectors>(product, 0, column);
    if constexpr (Vectors > 1)
        multiplyPanels<Weighs, Vectors - 1>(product, column);
}

void multiply(Block out, Factor left, Block right, const float* start)
{
    if (panelVectors == 2 && out.width == 3 * lanes) // One pass, with as many sums as the usual patch.
        multiplyPanel<false, 4, 3>({out, left, right, start, nullptr}, 0, 0);
    else
        multiplyPanels<false, panelVectors>({out, left, right, start, nullptr}, 0);
}

void weigh(Block out, Factor left, Block right, const float* offsets, float* sums)
{
    multiplyPanels<true, panelVectors>({out, left, right, offsets, sums}, 0);
}

void softmax(Block scores)
{
    for (int column = 0; column < scores.width; column += lanes) {
        Vector largest = at(scores, 0, column);
        for (int row = 1; row < scores.rows; ++row)
            largest = at(scores, row, column) > largest ? at(scores, row, column) : largest;
        Vector sum{};
#pragma GCC unroll 4
        for (int row = 0; row < scores.rows; ++row)
            sum += at(scores, row, column) = exponential(at(scores, row, column) - largest);
        const Vector share = 1 / sum;
        for (int row = 0; row < scores.rows; ++row)
            at(scores, row, column) *= share;
    }
}

void softmaxBackward(Block gradient, Block weights, const float* means)
{
    // Weights that were kept from the forward pass are far away in memory, and the next block follows this one.
    const std::ptrdiff_t ahead = std::ptrdiff_t{weights.rows} * weights.width;
    for (int row = 0; row < gradient.rows; ++row) {
        for (int column = 0; column < gradient.width; column += lanes) {
            __builtin_prefetch(weights.data + ahead + std::ptrdiff_t{row} * weights.width + column, 0, 2);
            at(gradient, row, column) = at(weights, row, column) * (at(gradient, row, column) - at(means, column));
        }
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

const Primitives ICD_PRIMITIVES{lanes, multiply, weigh, softmax, softmaxBackward, gelu, normalise, normaliseBackward};

} // namespace icd::fused
