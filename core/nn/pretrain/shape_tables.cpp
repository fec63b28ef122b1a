#include "core/nn/pretrain/prior.h"

namespace icd {
namespace {

constexpr int spreadRows = 64;
constexpr int candidatesPerPlace = 8;

/// Moves rows to the front one at a time, each the farthest of a few from those before it. A short context then covers
/// the shape evenly, as distilled points do.
std::vector<int> spreadOrder(const Matrix& features, Random& random)
{
    const auto rows = static_cast<int>(features.rows());
    std::vector<int> order = indices(rows);
    Eigen::VectorXf nearest = Eigen::VectorXf::Constant(rows, 1e9F);
    for (int place = 0; place < std::min(spreadRows, rows / 2); ++place) {
        for (int candidate = 0; candidate < candidatesPerPlace; ++candidate) {
            const int other = place + random.below(rows - place);
            if (nearest[order[other]] > nearest[order[place]])
                std::swap(order[place], order[other]);
        }
        nearest = nearest.cwiseMin((features.rowwise() - features.row(order[place])).rowwise().squaredNorm());
    }
    return order;
}

class ShapeTables : TableDice {
public:
    using TableDice::TableDice;

    SyntheticTable table(std::int64_t width, std::int64_t classes)
    {
        auto [features, labels] = width > 1 && random.chance(0.4) ? arcs(width, classes) : bands(width, classes);
        features = unitColumns(features);
        labels = permutation(classes).index_select(0, labels);
        if (random.chance(0.35))
            return {features, labels};
        const at::Tensor order = toIndexTensor(spreadOrder(toMatrix(features), random), at::kCPU);
        return {features.index_select(0, order), labels.index_select(0, order)};
    }

private:
    /// Thin arcs and pieces of spirals. Where two cross, a row belongs to the nearer.
    SyntheticTable arcs(std::int64_t width, std::int64_t classes)
    {
        constexpr std::int64_t knots = 32;
        const std::int64_t count = classes * logCount(1, classes > 3 ? 2.2 : 4.5);
        const at::Tensor along = at::linspace(-0.5, 0.5, knots).view({1, knots, 1});
        const at::Tensor angles = uniform({count, 1, 1}) * 6.3 + along * (uniform({count, 1, 1}) * 3.5 + 1.5);
        const at::Tensor radii = (uniform({count, 1, 1}) + 0.5) * (along * normal({count, 1, 1}) * 0.4).exp();
        at::Tensor skeleton = radii * at::cat({angles.cos(), angles.sin()}, 2);
        if (width > 2)
            skeleton = skeleton.matmul(normal({2, width}));
        skeleton = (skeleton + normal({count, 1, width}) * random.logUniform(0.4, 1.5)).flatten(0, 1);
        const at::Tensor features = skeleton.index_select(0, integers(count * knots, {rows})) + noise(width, 0.04, 0.2);
        return {features, at::cdist(features, skeleton).argmin(1).floor_divide(knots).remainder(classes)};
    }

    /// The regions in which each class's random waves are highest, with a margin cleared between them.
    SyntheticTable bands(std::int64_t width, std::int64_t classes)
    {
        constexpr std::int64_t waves = 24;
        const auto drawn = static_cast<std::int64_t>(static_cast<double>(rows) * random.logUniform(1, 3));
        const at::Tensor places = random.chance(0.7) ? (uniform({drawn, width}) - 0.5) * 3.5 : normal({drawn, width});
        const at::Tensor frequencies = normal({width, waves}) * random.logUniform(0.7, classes > 3 ? 1.5 : 2.5);
        const at::Tensor heights = mixture((places.mm(frequencies) + uniform({waves}) * 6.3).sin(), classes);
        const auto [highest, labels] = heights.topk(2, 1);
        const at::Tensor margins = highest.select(1, 0) - highest.select(1, 1);
        const at::Tensor kept = std::get<1>(margins.topk(rows)).index_select(0, permutation(rows));
        return {places.index_select(0, kept) + noise(width, 0.005, 0.08), labels.select(1, 0).index_select(0, kept)};
    }
};

} // namespace

SyntheticTable drawShapeTable(Random& random, std::int64_t rows, std::int64_t columns, std::int64_t classes)
{
    return ShapeTables(random, rows).table(columns, classes);
}

} // namespace icd
