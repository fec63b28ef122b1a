#include "core/nn/pretrain/prior.h"

namespace icd {
namespace {

class RecordTables : TableDice {
public:
    using TableDice::TableDice;

    SyntheticTable table(std::int64_t width, std::int64_t classes)
    {
        // Rows may come in groups, such as one customer's orders, whose members look alike and share an effect.
        const std::int64_t groups = std::max<std::int64_t>(2, rows / logCount(2, 40));
        const at::Tensor group = random.chance(0.25) ? integers(groups, {rows}) : at::Tensor();
        at::Tensor latent = correlatedColumns(width);
        if (group.defined()) {
            const at::Tensor looseness = (normal({width}) * 1.2).exp() * random.logUniform(0.03, 0.5);
            latent = unitColumns(latent.index_select(0, group) + normal({rows, width}) * looseness);
        }
        const double discreteShare = random.chance(0.3) ? 1 : std::max(0.0, random.uniform(-0.3, 0.9));
        const at::Tensor discrete = uniform({width}) < discreteShare;
        const at::Tensor values = unitColumns(at::where(discrete, codes(latent), latent));

        const std::int64_t outputs = classes > 2 && random.chance(0.7) ? classes : 1;
        at::Tensor scores = scoresOf(values, outputs) + noise(outputs, 0.01, 0.9);
        if (group.defined())
            scores += normal({groups, outputs}).index_select(0, group) * random.logUniform(0.1, 1.5);
        const at::Tensor signs = integers(2, {width}) * 2 - 1;
        return {at::where(discrete, values, skewed(values)) * signs,
                permutation(classes).index_select(0, labelsOf(scores, classes))};
    }

private:
    at::Tensor correlatedColumns(std::int64_t width)
    {
        if (random.chance(0.3))
            return causes(width);
        const std::int64_t factors = someOf(width);
        const at::Tensor reaches = uniform({factors, width}) < random.logUniform(0.15, 1.5);
        const at::Tensor own = noise(width, 0.15, 2) * (normal({width}) * 0.5).exp();
        return unitColumns(causes(factors).mm(normal({factors, width}) * reaches) + own);
    }

    /// Each column cut into a few uneven levels, whose numbers are in order in some columns and shuffled in others.
    at::Tensor codes(const at::Tensor& latent)
    {
        const std::int64_t width = latent.size(1);
        const std::int64_t mostCuts = logCount(1, 13);
        const at::Tensor used = at::arange(mostCuts) <= uniform({width, 1}).pow(random.uniform(0, 2)) * mostCuts;
        const at::Tensor cuts = normal({width, mostCuts}) * random.uniform(0.3, 1.1);
        const at::Tensor level = ((latent.unsqueeze(2) > cuts) & used).sum(2); // [rows, width]
        const at::Tensor exists = at::arange(mostCuts + 1) <= used.sum(1, true);
        const at::Tensor shuffled =
            (uniform({width, mostCuts + 1}) - 2 * exists).argsort(std::int64_t{1}).t().gather(0, level);
        return at::where(uniform({width}) < random.uniform(-0.4, 1), shuffled, level).to(at::kFloat);
    }

    /// Long tails, and amounts that are often zero.
    at::Tensor skewed(const at::Tensor& values)
    {
        const std::int64_t width = values.size(1);
        const at::Tensor rate = uniform({width}) * random.uniform(0.3, 2) + 0.05;
        const at::Tensor floor = at::where(uniform({width}) < 0.2, normal({width}) * 0.7, -4);
        const at::Tensor amounts = (at::maximum(values, floor).clamp_max(4) * rate).exp();
        return at::where(uniform({width}) < random.uniform(-0.3, 1.3), unitColumns(amounts), values);
    }

    at::Tensor scoresOf(const at::Tensor& values, std::int64_t outputs)
    {
        const std::int64_t width = values.size(1);
        const at::Tensor importance = (normal({width}) * random.uniform(0.3, 1.5)).exp() *
                                      (permutation(width) < (random.chance(0.5) ? width : someOf(width)));
        const auto strength = [&](double chance) { return random.chance(chance) ? random.logUniform(0.25, 1) : 1e-3; };
        at::Tensor scores = strength(0.5) * mixture(values * importance, outputs);
        scores += strength(0.55) * additiveEffects(values, importance, outputs);
        scores += strength(0.5) * rules(values, importance, outputs);
        scores += strength(0.3) * tree(values, importance, outputs);
        scores += strength(0.25) * pairEffects(values, importance, outputs);
        return unitColumns(scores);
    }

    /// `count` columns, chosen by importance, each less its value in a random row: [rows, count].
    at::Tensor margins(const at::Tensor& values, const at::Tensor& importance, std::int64_t count)
    {
        const at::Tensor chosen = values.index_select(1, choices(importance, count));
        return chosen - chosen.gather(0, integers(rows, {1, count})) + normal({count}) * 1e-3;
    }

    at::Tensor additiveEffects(const at::Tensor& values, const at::Tensor& importance, std::int64_t outputs)
    {
        const std::int64_t steps = std::min<std::int64_t>(96, values.size(1) * logCount(1, 5) + 1);
        return mixture((margins(values, importance, steps) * random.logUniform(1.5, 30)).tanh(), outputs);
    }

    /// A sum of rules, each of which needs all of its conditions.
    at::Tensor rules(const at::Tensor& values, const at::Tensor& importance, std::int64_t outputs)
    {
        const std::int64_t count = logCount(2, 30);
        const std::int64_t conditions = 2 + random.below(3);
        const at::Tensor holds = margins(values, importance, count * conditions) * normal({count * conditions}) > 0;
        return mixture(holds.view({rows, count, conditions}).all(2).to(at::kFloat), outputs);
    }

    /// One decision tree with its own test at each node. Deeper nodes matter less, as in a fitted tree.
    at::Tensor tree(const at::Tensor& values, const at::Tensor& importance, std::int64_t outputs)
    {
        const int depth = 2 + random.below(5);
        const at::Tensor goesRight = margins(values, importance, 1 << depth) > 0;
        const at::Tensor effects = normal({2 << depth, outputs});
        const double fading = random.uniform(0.6, 1.2);
        at::Tensor node = at::ones({rows, 1}, at::kLong);
        at::Tensor sum = at::zeros({rows, outputs});
        for (int level = 0; level < depth; ++level) {
            node = 2 * node + goesRight.gather(1, node);
            sum += effects.index_select(0, node.flatten()) * std::pow(fading, level);
        }
        return unitColumns(sum);
    }

    /// Products of two columns, or how far apart two columns are.
    at::Tensor pairEffects(const at::Tensor& values, const at::Tensor& importance, std::int64_t outputs)
    {
        const std::int64_t count = logCount(1, 12);
        const at::Tensor first = margins(values, importance, count);
        const at::Tensor second = margins(values, importance, count);
        return mixture(random.chance(0.5) ? first.tanh() * second.tanh() : (first - second).abs().tanh(), outputs);
    }

    at::Tensor labelsOf(const at::Tensor& scores, std::int64_t classes)
    {
        if (scores.size(1) > 1)
            return (scores + normal({classes}) * random.uniform(0, 0.8)).argmax(1);
        const at::Tensor score = scores.flatten();
        const at::Tensor shares = (uniform({classes}) * random.uniform(0.5, 4)).exp().cumsum(0);
        return at::bucketize(score, at::quantile(score, shares.narrow(0, 0, classes - 1) / shares[-1]));
    }
};

} // namespace

SyntheticTable drawRecordTable(Random& random, std::int64_t rows, std::int64_t columns, std::int64_t classes)
{
    return RecordTables(random, rows).table(columns, classes);
}

} // namespace icd
