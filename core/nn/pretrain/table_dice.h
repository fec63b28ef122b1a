#pragma once

#include "core/base/random.h"
#include "core/nn/tensors/tensors.h"

#include <ATen/CPUGeneratorImpl.h>

namespace icd {

struct SyntheticTable {
    at::Tensor features; ///< [rows, columns]
    at::Tensor labels;   ///< [rows], as integers.
};

inline at::Tensor unitColumns(const at::Tensor& columns)
{
    const at::Tensor centred = columns - columns.mean(0);
    return centred / (centred.square().mean(0).sqrt() + 1e-6);
}

/// The random draws that one synthetic table is made of.
class TableDice {
public:
    TableDice(Random& source, std::int64_t rowCount)
        : random(source), rows(rowCount), m_generator(at::detail::createCPUGenerator(source.bits()))
    {
    }

    at::Tensor normal(at::IntArrayRef shape) { return at::randn(shape, m_generator); }
    at::Tensor uniform(at::IntArrayRef shape) { return at::rand(shape, m_generator); }
    at::Tensor integers(std::int64_t count, at::IntArrayRef shape) { return at::randint(count, shape, m_generator); }
    at::Tensor permutation(std::int64_t count) { return at::randperm(count, m_generator); }
    at::Tensor noise(std::int64_t width, double least, double most)
    {
        return normal({rows, width}) * random.logUniform(least, most);
    }
    std::int64_t logCount(double low, double high) { return static_cast<std::int64_t>(random.logUniform(low, high)); }

    /// From 1 to `count`, favouring few.
    std::int64_t someOf(std::int64_t count)
    {
        return std::min<std::int64_t>(count, std::lround(random.logUniform(1, static_cast<double>(count) + 1)));
    }

    /// `count` indices into `weights`, each drawn in proportion to its weight.
    at::Tensor choices(const at::Tensor& weights, std::int64_t count)
    {
        return at::multinomial(weights, count, true, m_generator);
    }

    at::Tensor clusterOfEachRow(std::int64_t clusters, double leastWeight)
    {
        return choices(uniform({clusters}) + leastWeight, rows);
    }

    at::Tensor mixture(const at::Tensor& values, std::int64_t outputs)
    {
        return unitColumns(values.mm(normal({values.size(1), outputs})));
    }

    /// Gaussian, uniform or clustered columns.
    at::Tensor causes(std::int64_t width)
    {
        const double kind = random.uniform();
        if (kind < 0.35)
            return normal({rows, width});
        if (kind < 0.55)
            return unitColumns(uniform({rows, width}));
        const std::int64_t clusters = logCount(2, 40);
        const at::Tensor cluster = clusterOfEachRow(clusters, 0.2);
        const at::Tensor spread = uniform({clusters, width}).index_select(0, cluster) + 0.2;
        const at::Tensor centres = normal({clusters, width}).index_select(0, cluster);
        return unitColumns(centres + noise(width, 0.08, 1) * spread);
    }

    Random& random;
    const std::int64_t rows;

private:
    at::Generator m_generator;
};

} // namespace icd
