// Holds the generic vector primitives to their definitions, in doubles. It needs no library, so that
// tests/primitives/run can compile it for another processor. On this one, FastPathTest covers them.

#include "core/simd/primitives.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iostream>
#include <numbers>
#include <random>

namespace {

using namespace icd::fused;

constexpr int mostRows = 21;
constexpr int mostWidth = 44;
constexpr float normEpsilon = 1e-5F;

struct Numbers {
    Numbers(int height, int across, std::mt19937& random, float low = -2, float high = 2) : rows(height), width(across)
    {
        std::ranges::generate(cells, [&] { return std::uniform_real_distribution(low, high)(random); });
    }

    Block block() { return {cells.data(), rows, width}; }
    double operator()(int row, int column) const { return cells.at(row * width + column); }

    alignas(64) std::array<float, std::size_t{mostRows} * mostWidth> cells{};
    int rows;
    int width;
};

double sumOver(int count, const std::function<double(int)>& term)
{
    double sum = 0;
    for (int index = 0; index < count; ++index)
        sum += term(index);
    return sum;
}

int faults = 0;

void expect(const char* name, const Numbers& found, const std::function<double(int, int)>& due)
{
    for (int cell = 0; cell < found.rows * found.width; ++cell) {
        const double wanted = due(cell / found.width, cell % found.width);
        if (const bool isNear = std::abs(found.cells.at(cell) - wanted) <= 2e-5 * (1 + std::abs(wanted)); !isNear) {
            std::cerr << name << " at " << found.rows << " x " << found.width << " gives " << found.cells.at(cell)
                      << " for " << wanted << '\n';
            ++faults;
            return;
        }
    }
}

void checkProducts(const Primitives& fast, int rows, int width, std::mt19937& random)
{
    const int depth = 1 + (rows + width) % 9;
    const Numbers left(rows, depth + 1, random, -1, 1);
    Numbers right(depth, width, random, -1, 1);
    const Numbers start(rows, width, random, -14, -10);
    const Factor factor{left.cells.data(), depth + 1, 1};
    const auto product = [&](int row, int column) {
        return sumOver(depth, [&](int k) { return left(row, k) * right(k, column); });
    };
    Numbers out(rows, width, random);
    fast.multiply(out.block(), factor, right.block(), start.cells.data());
    expect("multiply", out, [&](int row, int column) { return product(row, column) + start(row, column); });

    Numbers sums(1, width, random, 0, 0);
    fast.weigh(out.block(), factor, right.block(), start.cells.data(), sums.cells.data());
    expect("weigh's sums", sums,
           [&](int, int column) { return sumOver(rows, [&](int row) { return out(row, column); }); });
    std::ranges::transform(out.cells, out.cells.begin(), [](float weight) { return std::log2(weight); });
    expect("weigh", out,
           [&](int row, int column) { return product(row, column) + left(row, depth) + start(0, column); });
}

void checkActivations(const Primitives& fast, int rows, int width, std::mt19937& random)
{
    const Numbers x(rows, width, random, -6, 6);
    Numbers out = x;
    fast.softmax(out.block());
    expect("softmax", out, [&](int row, int column) {
        return 1 / sumOver(rows, [&](int k) { return std::exp(x(k, column) - x(row, column)); });
    });

    Numbers gradient = x;
    const Numbers means(1, width, random);
    fast.softmaxBackward(gradient.block(), out.block(), means.cells.data());
    expect("softmaxBackward", gradient,
           [&](int row, int column) { return out(row, column) * (x(row, column) - means(0, column)); });

    out = x;
    fast.gelu(out.block(), gradient.block());
    const auto gelu = [](double value) { return value * std::erfc(-value / std::numbers::sqrt2) / 2; };
    expect("gelu", out, [&](int row, int column) { return gelu(x(row, column)); });
    expect("gelu's slopes", gradient,
           [&](int row, int column) { return (gelu(x(row, column) + 1e-5) - gelu(x(row, column) - 1e-5)) / 2e-5; });
}

void checkNorms(const Primitives& fast, int rows, int width, bool centres, std::mt19937& random)
{
    Numbers x(rows, width, random);
    Numbers out = x;
    Numbers gains(1, width, random);
    const auto mean = [&](const Numbers& values, int column) {
        return centres ? sumOver(rows, [&](int k) { return values(k, column); }) / rows : 0;
    };
    fast.normalise(out.block(), x.block(), gains.cells.data(), centres, normEpsilon);
    expect("normalise", out, [&](int row, int column) {
        const double squares = sumOver(rows, [&](int k) { return std::pow(x(k, column) - mean(x, column), 2); });
        return (x(row, column) - mean(x, column)) / std::sqrt(squares / rows + normEpsilon);
    });

    const Numbers above(rows, width, random);
    Numbers gradient = above;
    fast.normaliseBackward(gradient.block(), out.block(), gains.cells.data(), centres);
    expect("normaliseBackward", gradient, [&](int row, int column) {
        const double along = sumOver(rows, [&](int k) { return above(k, column) * out(k, column); }) / rows;
        return (above(row, column) - mean(above, column) - along * out(row, column)) * gains(0, column);
    });
}

} // namespace

int main()
{
    std::mt19937 random(0); // NOLINT(bugprone-random-generator-seed): a test must repeat.
    const Primitives& fast = genericPrimitives;
    for (int rows = 1; rows <= mostRows; ++rows) {
        for (int width = fast.lanes; width <= mostWidth; width += fast.lanes) {
            checkProducts(fast, rows, width, random);
            checkActivations(fast, rows, width, random);
            checkNorms(fast, std::max(rows, 4), width, rows % 2 == 0, random);
        }
    }
    std::cout << faults << " faults.\n";
    return faults == 0 ? 0 : 1;
}
