#include "core/nn/pretrain/prior.h"

namespace icd {
namespace {

class MeasurementTables : TableDice {
public:
    using TableDice::TableDice;

    SyntheticTable table(std::int64_t width, std::int64_t classes)
    {
        const std::int64_t kinds = classes * logCount(1, 12); // Each class comes in a few kinds.
        const at::Tensor classWeights = (normal({classes}) * random.uniform(0, 1)).exp();
        const at::Tensor kind = choices((uniform({kinds}) + 0.2) * classWeights.repeat(kinds / classes), rows);
        const std::int64_t factors = std::max(someOf(width), someOf(width));
        const at::Tensor hidden = factorsOf(kind, kinds, classes, factors);

        at::Tensor features = hidden.mm(loadings(factors, width));
        features = unitColumns(features) + noise(width, 0.01, 0.7) * (normal({width}) * random.uniform()).exp();
        if (random.chance(0.4)) // Bursts, which stretch all of a row's readings at once.
            features *= (noise(1, 0.3, 1.8) + perKind(kind, kinds, 1) * random.uniform(0, 1)).exp();
        if (random.chance(0.3))
            features = at::where(uniform({width}) < random.uniform(), features.abs(), features);
        if (random.chance(0.15))
            features = (unitColumns(features) + normal({width})).clamp(-1, 1);
        const at::Tensor mislabelled = uniform({rows}) < (random.chance(0.3) ? random.logUniform(0.01, 0.2) : 0);
        const at::Tensor labels = at::where(mislabelled, choices(classWeights, rows), kind.remainder(classes));
        return {unitColumns(features), labels};
    }

private:
    at::Tensor perKind(const at::Tensor& kind, std::int64_t kinds, std::int64_t width)
    {
        return normal({kinds, width}).index_select(0, kind);
    }

    /// Kinds differ in where they lie, in how widely they spread, and in the curve that they follow.
    at::Tensor factorsOf(const at::Tensor& kind, std::int64_t kinds, std::int64_t classes, std::int64_t factors)
    {
        const double separation = random.logUniform(0.5, 5) / std::sqrt(factors);
        const at::Tensor telling = (normal({factors}) * random.uniform()).exp() * separation;
        const at::Tensor spread = (perKind(kind, kinds, factors) * random.uniform(0, 0.6)).exp();
        at::Tensor place = perKind(kind.remainder(classes), classes, factors) * random.uniform() +
                           perKind(kind, kinds, factors) * random.uniform(0.1, 1);
        for (int bends = random.below(4); bends > 0; --bends) {
            const at::Tensor angle = noise(1, 0.5, 1.5);
            place += perKind(kind, kinds, factors) * angle.sin() + perKind(kind, kinds, factors) * angle.cos() * 0.5;
        }
        return place * telling + normal({rows, factors}) * spread * random.logUniform(0.3, 1.2);
    }

    /// [factors, width]. A column reads one factor, or those near its place, as a band or a pixel does, or all.
    at::Tensor loadings(std::int64_t factors, std::int64_t width)
    {
        const at::Tensor places = (at::arange(width) + 0.5) * (static_cast<double>(factors) / width) - 0.5;
        const at::Tensor gaps = at::arange(factors).unsqueeze(1) - places;
        const double reach = random.logUniform(0.1, 2.0 * factors);
        const at::Tensor near = (-gaps.square() / (reach * reach)).softmax(0);
        const at::Tensor strengths = (normal({factors, 1}) * random.uniform(0, 1.2)).exp();
        return (random.chance(0.5) ? near : near * normal({factors, width})) * strengths;
    }
};

} // namespace

SyntheticTable drawMeasurementTable(Random& random, std::int64_t rows, std::int64_t columns, std::int64_t classes)
{
    return MeasurementTables(random, rows).table(columns, classes);
}

} // namespace icd
