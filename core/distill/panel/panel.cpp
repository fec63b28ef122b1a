#include "core/distill/panel/panel.h"

#include "core/distill/panel/soft_trees.h"
#include "core/tensors/interruption.h"

#include <ATen/CPUGeneratorImpl.h>

namespace icd {
namespace {

// Chosen on validation rows. A gain turns a ridge's scores into logits.
constexpr double linearPenalty = 10;
constexpr double linearGain = 5;
constexpr double kernelPenalty = 0.2;
constexpr double kernelGain = 6;
constexpr double neighbourSoftness = 0.1; // Of the squared distance at which the neighbours end.
constexpr double treeWeight = 2;          // Of each of the two, where the others have 1.
constexpr std::int64_t panelNeighbours = 5;

/// `likeness` [n + m, n] is of the points and then the queries to the points. Gives logits [m, C].
at::Tensor ridgeLogits(const at::Tensor& likeness, const at::Tensor& labels, double penalty, double gain)
{
    const std::int64_t points = labels.size(0);
    const at::Tensor prior = labels.mean(0);
    const at::Tensor own = likeness.narrow(0, 0, points).add(at::eye(points, labels.options()), penalty);
    return gain * likeness.slice(0, points).mm(stoppable(std::get<0>(at::linalg_solve_ex(own, labels - prior)))) +
           prior.log();
}

/// From the queries' squared distances [m, n].
at::Tensor neighbourLogits(const at::Tensor& squares, const at::Tensor& labels)
{
    const std::int64_t count = std::min(panelNeighbours + 1, labels.size(0));
    const at::Tensor edge = std::get<0>(squares.topk(count, 1, false)).slice(1, count - 2).mean(1, true);
    const at::Tensor votes = ((edge - squares) / (neighbourSoftness * edge.detach() + 1e-3)).sigmoid();
    return (votes.mm(labels) / votes.sum(1, true) + 0.03).log();
}

} // namespace

Panel::Panel(const std::vector<CategoryGrid>& categories, const at::Tensor& classShares, int columns)
    : m_classShares(classShares)
{
    std::vector<int> numbers = LabelledRows::firstRows(columns);
    std::vector<int> sources;
    std::vector<float> places;
    std::vector<float> spacings;
    for (const CategoryGrid& grid : categories) {
        std::erase(numbers, grid.column);
        for (int code = 0; code < grid.count; ++code) {
            sources.push_back(grid.column);
            places.push_back(grid.first + grid.spacing * static_cast<float>(code));
            spacings.push_back(grid.spacing);
        }
    }
    m_numbers = toIndexTensor(numbers, classShares.device());
    m_sources = toIndexTensor(sources, classShares.device());
    m_places = upload(at::tensor(places), classShares.options());
    m_spacings = upload(at::tensor(spacings), classShares.options());
}

/// Numbers standardised by the points, and a column for each category. A cell between two categories is in both.
at::Tensor Panel::asRecipientsEncode(const at::Tensor& rows, std::int64_t points) const
{
    const at::Tensor numbers = rows.index_select(1, m_numbers);
    const at::Tensor centred = numbers - numbers.narrow(0, 0, points).mean(0);
    const at::Tensor steps = (rows.index_select(1, m_sources) - m_places) / m_spacings;
    const at::Tensor smooth = (-1.5 * steps.square()).exp(); // Its slope is felt on a category too.
    return at::cat({centred * (centred.narrow(0, 0, points).square().mean(0) + 0.01).rsqrt(),
                    smooth + ((1 - steps.abs()).relu() - smooth).detach()},
                   1);
}

at::Tensor Panel::rowLosses(const at::Tensor& points, const at::Tensor& labels, const at::Tensor& queries,
                            const at::Tensor& answers, std::uint64_t seed) const
{
    const std::int64_t count = points.size(0);
    const at::Tensor classes =
        (labels.unsqueeze(1) == at::arange(m_classShares.size(0), labels.options())).to(points.options());
    const at::Tensor rows = asRecipientsEncode(at::cat({points, queries}), count);
    const at::Tensor products = stoppable(rows.mm(rows.narrow(0, 0, count).t()));
    const at::Tensor norms = rows.square().sum(1, true);
    const at::Tensor squares = (norms + norms.narrow(0, 0, count).t() - 2 * products).relu();
    const at::Tensor nearness = (-(squares / (squares.narrow(0, 0, count).mean().detach() + 1e-6) + 1e-4).sqrt()).exp();
    const at::Generator random = at::detail::createCPUGenerator(seed);
    const at::Tensor sides = drawSides(rows, count, random);

    const at::Tensor offsets = (m_classShares / classes.mean(0)).log();
    const auto lossOf = [&](const at::Tensor& logits) { return classTarget().rowLosses(logits + offsets, answers); };
    const at::Tensor ofTrees = lossOf(softForest(sides, classes, random));
    return (lossOf(ridgeLogits(products + 1, classes, linearPenalty, linearGain)) +
            lossOf(neighbourLogits(squares.slice(0, count), classes)) +
            lossOf(ridgeLogits(nearness, classes, kernelPenalty, kernelGain)) +
            treeWeight * (ofTrees + lossOf(softBoosting(sides, classes)))) /
           (3 + 2 * treeWeight);
}

} // namespace icd
