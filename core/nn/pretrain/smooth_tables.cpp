#include "core/nn/pretrain/prior.h"

namespace icd {
namespace {

class SmoothTables : TableDice {
public:
    using TableDice::TableDice;

    /// A table with irrelevant, discrete and skewed columns mixed in.
    SyntheticTable table(std::int64_t width, std::int64_t classes)
    {
        const std::int64_t useful = random.chance(0.45) ? width : someOf(width);
        auto [features, labels] =
            random.chance(0.3) ? clusteredClasses(useful, classes) : causedClasses(useful, classes);
        features = unitColumns(features);
        if (useful < width)
            features = at::cat({features, causes(width - useful)}, 1);
        if (width > 2 && random.chance(0.35)) {
            const at::Tensor binWidth = uniform({width}) * 2.5 + 0.5;
            const at::Tensor binned = (features / binWidth + uniform({width})).floor();
            features = at::where(uniform({width}) < random.uniform(), binned, features);
        }
        if (random.chance(0.2))
            features = at::where(uniform({width}) < 0.5, (features.clamp(-4, 4) * 0.6).exp(), features);
        const at::Tensor signs = integers(2, {width}) * 2 - 1;
        return {features.index_select(1, permutation(width)) * signs, permutation(classes).index_select(0, labels)};
    }

private:
    at::Tensor randomActivation(const at::Tensor& input)
    {
        switch (random.below(6)) {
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
        for (int layers = 1 + random.below(3); layers > 0; --layers) {
            const std::int64_t inputs = values.size(1);
            at::Tensor weight = normal({inputs, hidden});
            if (random.chance(0.5))
                weight = weight * (uniform({inputs, hidden}) < std::max(0.15, 1.5 / static_cast<double>(inputs)));
            values = randomActivation(unitColumns(values.mm(weight)) * gain + normal({hidden}) * 0.7);
        }
        return mixture(values, outputs);
    }

    /// A sum of oblivious trees.
    at::Tensor randomForest(const at::Tensor& values, std::int64_t outputs)
    {
        const int depth = 1 + random.below(5);
        at::Tensor sum = 1e-3 * normal({rows, outputs});
        for (int trees = 1 + random.below(8); trees > 0; --trees) {
            at::Tensor leaf = at::zeros({rows}, at::kLong);
            for (int level = 0; level < depth; ++level) {
                const at::Tensor column = values.select(1, random.below(static_cast<int>(values.size(1))));
                leaf = 2 * leaf + (column > column[random.below(static_cast<int>(rows))]);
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
        if (random.chance(0.6)) {
            const at::Tensor angle = (uniform({rows, 1}) * 2 - 1) * 1.6;
            const double reach = random.logUniform(0.3, 1.2);
            features += perCluster() * angle.sin() * reach;
            features += perCluster() * angle.cos() * reach;
        }
        features += noise(latent, 0.04, 0.9);
        if (latent < width) {
            features = mixture(features, width);
            features += noise(width, 0.03, 1);
        }
        return {features, cluster.remainder(classes)};
    }

    /// The label is a noisy random function of the columns, or of their hidden causes.
    SyntheticTable causedClasses(std::int64_t width, std::int64_t classes)
    {
        const std::int64_t latent = random.chance(0.5) ? width : someOf(width);
        const at::Tensor hidden = causes(latent);
        at::Tensor features = hidden;
        if (latent != width) {
            features =
                random.chance(0.5) ? mixture(hidden, width) : randomNetwork(hidden, width, random.logUniform(0.4, 1.5));
            features += noise(width, 0.02, 0.6);
        }
        const at::Tensor source = random.chance(0.6) ? features : hidden;
        const at::Tensor importance = (normal({source.size(1)}) * random.uniform()).exp();
        const std::int64_t outputs = random.chance(0.6) ? classes : 1;
        at::Tensor scores = randomFunction(source * importance, outputs);
        scores += noise(outputs, 0.01, 0.7);
        if (outputs > 1)
            return {features, (scores + normal({classes}) * random.uniform(0, 0.6)).argmax(1)};

        const at::Tensor score = scores.flatten();
        const at::Tensor shares = (uniform({classes}) + 0.3).cumsum(0);
        return {features, at::bucketize(score, at::quantile(score, shares.narrow(0, 0, classes - 1) / shares[-1]))};
    }

    at::Tensor randomFunction(const at::Tensor& values, std::int64_t outputs)
    {
        const double kind = random.uniform();
        if (kind < 0.3)
            return randomForest(values, outputs);
        if (kind < 0.45)
            return mixture(values, outputs);
        return randomNetwork(values, outputs, random.logUniform(0.5, 2.5));
    }
};

} // namespace

SyntheticTable drawSmoothTable(Random& random, std::int64_t rows, std::int64_t columns, std::int64_t classes)
{
    return SmoothTables(random, rows).table(columns, classes);
}

} // namespace icd
