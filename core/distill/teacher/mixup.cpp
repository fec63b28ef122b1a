#include "core/distill/teacher/mixup.h"

#include "core/base/random.h"
#include "core/distill/recipe.h"
#include "core/distill/start.h"
#include "core/nn/tensors/device.h"
#include "core/nn/tensors/tensors.h"

#include <set>
#include <unordered_map>

namespace icd {
namespace {

constexpr int mixupNeighbours = 10;
constexpr int neighbourPool = 3000; // Neighbours are sought within blocks of this many rows, so the cost is linear.
constexpr std::size_t mostDiscreteLevels = 12;
constexpr double farShare = 0.35;    // Of the rows, take their other cells from any row at all,
constexpr double farCellShare = 0.2; // and then only so many. They keep the points right between the clusters.

/// A category of one row stands for those that have not been seen, which are encoded as 0.
void forgetLoneCategories(Matrix& mixed, const Matrix& real, const CategoryGrid& grid)
{
    std::unordered_map<float, int> rows;
    for (const float cell : real.col(grid.column))
        ++rows[cell];
    for (float& cell : mixed.col(grid.column))
        cell = rows[cell] == 1 ? 0 : cell;
}

/// [rows, neighbours]: for each row, the places of those nearest to it.
at::Tensor neighboursOf(const Matrix& places, const StopToken& stop)
{
    const at::Tensor all = toTensor(places, floatsOn(Device::cpu()));
    const std::int64_t blocks = (all.size(0) + neighbourPool - 1) / neighbourPool;
    const std::int64_t count = std::min<std::int64_t>(mixupNeighbours + 1, all.size(0));
    Tensors found;
    std::int64_t first = 0;
    for (const at::Tensor& block : all.tensor_split(blocks)) {
        const at::Tensor halfNorms = block.square().sum(1) / 2;
        for (const at::Tensor& chunk : block.split(500)) {
            stop.check();
            found.push_back(std::get<1>((chunk.mm(block.t()) - halfNorms).topk(count, 1)).slice(1, count > 1 ? 1 : 0) +
                            first);
        }
        first += block.size(0);
    }
    return at::cat(found).contiguous();
}

std::vector<bool> discreteColumns(const DistillProblem& problem, const Matrix& real)
{
    std::vector<bool> isDiscrete(real.cols());
    for (const CategoryGrid& grid : problem.categories)
        isDiscrete[grid.column] = true;
    for (int column = 0; column < real.cols(); ++column) {
        std::set<float> values;
        for (int row = 0; row < real.rows() && values.size() <= mostDiscreteLevels; ++row)
            values.insert(real(row, column));
        isDiscrete[column] = isDiscrete[column] || values.size() <= mostDiscreteLevels;
    }
    return isDiscrete;
}

} // namespace

MixedRows mixupRows(const DistillProblem& problem, const LabelledRows& among, int count, std::uint64_t seed,
                    const StopToken& stop)
{
    const Matrix& real = among.features;
    const std::vector<bool> isDiscrete = discreteColumns(problem, real);

    const at::Tensor nearest = neighboursOf(alongCurves(real, quantileTransforms(problem)), stop);
    const auto neighbours = nearest.accessor<std::int64_t, 2>();
    Random random(seed, Stream::Teacher, 2);
    Matrix mixed(count, real.cols());
    std::vector<std::array<int, 2>> sources(count);
    const WeightedDraw weighted(among.labels.weights());
    // Further from a short table's rows, the teacher's answers tell less about which they were.
    const double boldness = real.rows() <= shortTableRows && !problem.training.isRegression() ? 2 : 1;
    for (int row = 0; row < count; ++row) {
        const int own = among.labels.weights().empty() ? random.below(among.size()) : weighted(random);
        // The last rows, which are held out, are all near ones, as real rows would be.
        const bool isFar = row < count - heldOutRows && random.chance(boldness * farShare);
        const std::int64_t other = isFar ? random.below(static_cast<int>(real.rows()))
                                         : neighbours[own][random.below(static_cast<int>(nearest.size(1)))];
        sources[row] = {own, static_cast<int>(other)};
        for (int column = 0; column < real.cols(); ++column) {
            const auto share = static_cast<float>(isFar ? static_cast<double>(random.chance(boldness * farCellShare))
                                                        : random.uniform());
            mixed(row, column) =
                std::lerp(real(own, column), real(other, column), isDiscrete[column] ? std::round(share) : share);
        }
    }
    for (const CategoryGrid& grid : problem.categories) {
        if (grid.count > fewCategories)
            forgetLoneCategories(mixed, real, grid);
    }
    return {mixed, sources};
}

} // namespace icd
