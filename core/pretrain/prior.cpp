#include "core/pretrain/prior.h"

#include <ATen/CPUGeneratorImpl.h>

namespace icd {
namespace {

at::Tensor unitColumns(const at::Tensor& columns)
{
    const at::Tensor centred = columns - columns.mean(0);
    return centred / (centred.square().mean(0).sqrt() + 1e-6);
}

class Prior {
public:
    Prior(Random& random, std::int64_t rows)
        : m_random(random), m_generator(at::detail::createCPUGenerator(random.bits())), m_rows(rows)
    {
    }

    /// A task with irrelevant, discrete and skewed columns mixed in.
    SyntheticTable table(std::int64_t width, std::int64_t classes)
    {
        const std::int64_t useful = m_random.chance(0.45) ? width : someOf(width);
        auto [features, labels] =
            m_random.chance(0.3) ? clusteredClasses(useful, classes) : causedClasses(useful, classes);
        features = unitColumns(features);
        if (useful < width)
            features = at::cat({features, causes(width - useful)}, 1);
        if (width > 2 && m_random.chance(0.35)) {
            const at::Tensor binWidth = uniform({width}) * 2.5 + 0.5;
            const at::Tensor binned = (features / binWidth + uniform({width})).floor();
            features = at::where(uniform({width}) < m_random.uniform(), binned, features);
        }
        if (m_random.chance(0.2))
            features = at::where(uniform({width}) < 0.5, (features.clamp(-4, 4) * 0.6).exp(), features);
        const at::Tensor signs = integers(2, {width}) * 2 - 1;
        return {features.index_select(1, permutation(width)) * signs, permutation(classes).index_select(0, labels)};
    }

private:
    at::Tensor normal(at::IntArrayRef shape) { return at::randn(shape, m_generator); }
    at::Tensor uniform(at::IntArrayRef shape) { return at::rand(shape, m_generator); }
    at::Tensor integers(std::int64_t count, at::IntArrayRef shape) { return at::randint(count, shape, m_generator); }
    at::Tensor permutation(std::int64_t count) { return at::randperm(count, m_generator); }
    at::Tensor noise(std::int64_t width, double least, double most)
    {
        return normal({m_rows, width}) * m_random.logUniform(least, most);
    }
    std::int64_t logCount(double low, double high) { return static_cast<std::int64_t>(m_random.logUniform(low, high)); }

    /// From 1 to `count`, favouring few.
    std::int64_t someOf(std::int64_t count)
    {
        return std::min<std::int64_t>(count, std::lround(m_random.logUniform(1, static_cast<double>(count) + 1)));
    }

    at::Tensor clusterOfEachRow(std::int64_t clusters, double leastWeight)
    {
        return at::multinomial(uniform({clusters}) + leastWeight, m_rows, true, m_generator);
    }

    /// Gaussian, uniform or clustered columns.
    at::Tensor causes(std::int64_t width)
    {
        const double kind = m_random.uniform();
        if (kind < 0.35)
            return normal({m_rows, width});
        if (kind < 0.55)
            return unitColumns(uniform({m_rows, width}));
        const std::int64_t clusters = logCount(2, 40);
        const at::Tensor cluster = clusterOfEachRow(clusters, 0.2);
        const at::Tensor spread = uniform({clusters, width}).index_select(0, cluster) + 0.2;
        const at::Tensor centres = normal({clusters, width}).index_select(0, cluster);
        return unitColumns(centres + noise(width, 0.08, 1) * spread);
    }

    at::Tensor randomActivation(const at::Tensor& input)
    {
        switch (m_random.below(6)) {
        case 0:
            return input.tanh();
        case 1:
            return input.relu();
        case 2:
            return input.sin();
        case 3:
            return input.abs();
        case 4:
            return (-input.square()).exp();
        default:
            return input;
        }
    }

    at::Tensor randomNetwork(at::Tensor values, std::int64_t outputs, double gain)
    {
        constexpr std::int64_t hidden = 24;
        for (int layers = 1 + m_random.below(3); layers > 0; --layers) {
            const std::int64_t inputs = values.size(1);
            at::Tensor weight = normal({inputs, hidden});
            if (m_random.chance(0.5))
                weight = weight * (uniform({inputs, hidden}) < std::max(0.15, 1.5 / static_cast<double>(inputs)));
            values = randomActivation(unitColumns(values.mm(weight)) * gain + normal({hidden}) * 0.7);
        }
        return randomMixture(values, outputs);
    }

    at::Tensor randomMixture(const at::Tensor& values, std::int64_t outputs)
    {
        return unitColumns(values.mm(normal({values.size(1), outputs})));
    }

    /// A sum of oblivious trees.
    at::Tensor randomForest(const at::Tensor& values, std::int64_t outputs)
    {
        const int depth = 1 + m_random.below(5);
        at::Tensor sum = 1e-3 * normal({m_rows, outputs});
        for (int trees = 1 + m_random.below(8); trees > 0; --trees) {
            at::Tensor leaf = at::zeros({m_rows}, at::kLong);
            for (int level = 0; level < depth; ++level) {
                const at::Tensor column = values.select(1, m_random.below(static_cast<int>(values.size(1))));
                leaf = 2 * leaf + (column > column[m_random.below(static_cast<int>(m_rows))]);
            }
            sum += normal({1 << depth, outputs}).index_select(0, leaf);
        }
        return unitColumns(sum);
    }

    /// Each class is a few blobs or curved strands.
    SyntheticTable clusteredClasses(std::int64_t width, std::int64_t classes)
    {
        const std::int64_t clusters = classes * logCount(1, 7);
        const at::Tensor cluster = clusterOfEachRow(clusters, 0.3);
        const std::int64_t latent = std::min(width, logCount(2, 12));
        const auto perCluster = [&] { return normal({clusters, latent}).index_select(0, cluster); };

        at::Tensor features = perCluster();
        if (m_random.chance(0.6)) {
            const at::Tensor angle = (uniform({m_rows, 1}) * 2 - 1) * 1.6;
            const double reach = m_random.logUniform(0.3, 1.2);
            features += perCluster() * angle.sin() * reach;
            features += perCluster() * angle.cos() * reach;
        }
        features += noise(latent, 0.04, 0.9);
        if (latent < width) {
            features = randomMixture(features, width);
            features += noise(width, 0.03, 1);
        }
        return {features, cluster.remainder(classes)};
    }

    /// The label is a noisy random function of the columns, or of their hidden causes.
    SyntheticTable causedClasses(std::int64_t width, std::int64_t classes)
    {
        const std::int64_t latent = m_random.chance(0.5) ? width : someOf(width);
        const at::Tensor hidden = causes(latent);
        at::Tensor features = hidden;
        if (latent != width) {
            features = m_random.chance(0.5) ? randomMixture(hidden, width)
                                            : randomNetwork(hidden, width, m_random.logUniform(0.4, 1.5));
            features += noise(width, 0.02, 0.6);
        }
        const at::Tensor source = m_random.chance(0.6) ? features : hidden;
        const at::Tensor importance = (normal({source.size(1)}) * m_random.uniform()).exp();
        const std::int64_t outputs = m_random.chance(0.6) ? classes : 1;
        at::Tensor scores = randomFunction(source * importance, outputs);
        scores += noise(outputs, 0.01, 0.7);
        if (outputs > 1)
            return {features, (scores + normal({classes}) * m_random.uniform(0, 0.6)).argmax(1)};

        const at::Tensor score = scores.flatten();
        const at::Tensor shares = (uniform({classes}) + 0.3).cumsum(0);
        return {features, at::bucketize(score, at::quantile(score, shares.narrow(0, 0, classes - 1) / shares[-1]))};
    }

    at::Tensor randomFunction(const at::Tensor& values, std::int64_t outputs)
    {
        const double kind = m_random.uniform();
        if (kind < 0.3)
            return randomForest(values, outputs);
        if (kind < 0.45)
            return randomMixture(values, outputs);
        return randomNetwork(values, outputs, m_random.logUniform(0.5, 2.5));
    }

    Random& m_random;
    at::Generator m_generator;
    std::int64_t m_rows;
};

} // namespace

SyntheticTable drawFromPrior(Random& random, std::int64_t rows, std::int64_t columns, std::int64_t classes)
{
    return Prior(random, rows).table(columns, classes);
}

} // namespace icd
