#include "core/nn/pretrain/curriculum.h"

namespace icd {
namespace {

/// What the window mostly asks of mini: a few points in a plane.
BatchShape pictureShape(Random& random)
{
    constexpr int queries = 128;
    const int classes = random.chance(0.7) ? 2 : static_cast<int>(random.logUniform(3, 11));
    const auto length = static_cast<int>(random.logUniform(std::max(8, 2 * classes), 24 + 8 * classes));
    return {1200 / (length + queries), length, queries, random.chance(0.95) ? 2 : 1, classes, true};
}

BatchShape miniShape(Random& random, double share)
{
    if (random.chance(0.6))
        return pictureShape(random);
    const auto length = static_cast<int>(random.logUniform(8, 128 + 1000 * share * share));
    const double widest = std::min(100.0, 8 + 140 * share);
    const int columns = random.chance(0.2) ? 2 : static_cast<int>(random.logUniform(1.7, std::floor(widest) + 1));
    const int classes = random.chance(0.5) ? 2 : std::min(length / 2, static_cast<int>(random.logUniform(3, 11)));
    // A long context is dear, so it is asked more questions. The count evens out the cost of batches.
    const int queries = std::clamp(length, 64, 256);
    const int tables = std::max(1, static_cast<int>(1200 / ((length + queries) * (1 + length / 512.0))));
    return {tables, length, queries, columns, classes};
}

int kernelLength(Random& random, double share)
{
    if (random.chance(0.01 * share)) // Rarely, since the cost is quadratic, but users may go far beyond 1,000 points.
        return static_cast<int>(random.logUniform(1600, 4000));
    return static_cast<int>(random.chance(0.12) ? random.logUniform(8, 100)
                                                : random.logUniform(80 + 200 * share, 400 + 1200 * share));
}

BatchShape kernelShape(Random& random, double share)
{
    const int length = kernelLength(random, share);
    const double widest = random.chance(0.04) ? 30 + 220 * share : 20 + 60 * share;
    const int columns = static_cast<int>(random.logUniform(random.chance(0.3) ? 1.7 : 5, widest));
    const double mostClasses = random.chance(0.06) ? 31 : 11;
    const int classes =
        random.chance(0.55) ? 2 : std::min(length / 2, static_cast<int>(random.logUniform(3, mostClasses)));
    const int queries = std::clamp(length / 64 * 64, 64, 384);
    // A rough model of one table's cost, by which batches get about equal time.
    const double cost = (length + queries) * (1 + length / 700.0) * (0.5 + classes / 8.0 + columns / 60.0);
    return {std::clamp(static_cast<int>(std::lround(2400 / cost)), 1, 8), length, queries, columns, classes};
}

} // namespace

Curriculum Curriculum::of(const std::string& architecture)
{
    return architecture == "mini" ? Curriculum{1.5e-3, {0}, miniShape}
                                  : Curriculum{3e-3, {0, 0, 0, 1, 1, 1, 1, 2, 2, 2}, kernelShape};
}

SyntheticTable Curriculum::drawBatch(Random& random, const BatchShape& shape) const
{
    Tensors features;
    Tensors labels;
    for (int table = 0; table < shape.tables; ++table) {
        const int family = families[random.below(static_cast<int>(families.size()))];
        const auto draw = shape.isPicture ? drawShapeTable : tableFamilies.at(family).draw;
        SyntheticTable drawn = draw(random, shape.length + shape.queries, shape.columns, shape.classes);
        features.push_back(std::move(drawn.features));
        labels.push_back(std::move(drawn.labels));
    }
    return {at::stack(features), at::stack(labels)};
}

at::Tensor batchLoss(const Network& network, const SyntheticTable& batch, const BatchShape& shape)
{
    const at::Tensor features = batch.features.to(network.options());
    const at::Tensor labels = batch.labels.to(features.device());
    ContextLayout layout;
    layout.labels = labels.narrow(1, 0, shape.length).to(features.options());
    layout.columns = at::arange(shape.columns, labels.options());
    layout.classes = shape.classes;
    layout.constants = network.constantsOf(layout);
    const at::Tensor logits = network.logitsAtOnce(features.narrow(1, 0, shape.length),
                                                   features.narrow(1, shape.length, shape.queries), layout, {});
    return at::cross_entropy_loss(logits.flatten(0, 1), labels.narrow(1, shape.length, shape.queries).flatten());
}

} // namespace icd
