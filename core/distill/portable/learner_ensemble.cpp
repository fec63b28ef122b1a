#include "core/distill/portable/learner_ensemble.h"

#include "core/distill/portable/soft_trees.h"
#include "core/nn/tensors/interruption.h"

#include <ATen/CPUGeneratorImpl.h>

namespace icd {
namespace {

// Chosen on validation rows. A gain turns a ridge's scores into logits.
constexpr double linearPenalty = 10;
constexpr double linearGain = 5;
constexpr double kernelPenalty = 0.2;
constexpr double kernelGain = 6;
constexpr double forestSharpness = 1.5;
constexpr double neighbourSoftness = 0.1; // Of the squared distance at which the neighbours end.
constexpr double treeWeight = 2;          // Of each of the two, where the others have 1.
constexpr std::int64_t ensembleNeighbours = 5;

/// `likeness` [n + m, n] is of the points and then the queries to the points. Gives [m, C]: how far the queries' labels
/// are from the points' mean.
at::Tensor ridgeExcess(const at::Tensor& likeness, const at::Tensor& labels, double penalty)
{
    const std::int64_t points = labels.size(0);
    const at::Tensor own = likeness.narrow(0, 0, points).add(at::eye(points, labels.options()), penalty);
    return likeness.slice(0, points).mm(stoppable(std::get<0>(at::linalg_solve_ex(own, labels - labels.mean(0)))));
}

/// From the queries' squared distances [m, n].
at::Tensor neighbourMeans(const at::Tensor& squares, const at::Tensor& labels)
{
    const std::int64_t count = std::min(ensembleNeighbours + 1, labels.size(0));
    const at::Tensor edge = std::get<0>(squares.topk(count, 1, false)).slice(1, count - 2).mean(1, true);
    const at::Tensor votes = ((edge - squares) / (neighbourSoftness * edge.detach() + 1e-3)).sigmoid();
    return votes.mm(labels) / votes.sum(1, true);
}

} // namespace

LearnerEnsemble::LearnerEnsemble(const DistillProblem& problem, const at::TensorOptions& options)
{
    const LabelledRows& rows = problem.training;
    if (!rows.isRegression())
        m_classShares =
            upload(toIndexTensor(rows.labels.strata(), at::kCPU).bincount({}, rows.labels.strataCount()) / rows.size(),
                   options);
    std::vector<int> numbers = indices(rows.columns());
    std::vector<int> sources;
    std::vector<float> places;
    std::vector<float> spacings;
    for (const CategoryGrid& grid : problem.categories) {
        if (grid.count > mostOneHotColumns)
            continue;
        std::erase(numbers, grid.column);
        for (int code = 0; code < grid.count; ++code) {
            sources.push_back(grid.column);
            places.push_back(grid.first + grid.spacing * static_cast<float>(code));
            spacings.push_back(grid.spacing);
        }
    }
    m_numbers = toIndexTensor(numbers, options.device());
    m_sources = toIndexTensor(sources, options.device());
    m_places = upload(at::tensor(places), options);
    m_spacings = upload(at::tensor(spacings), options);
}

/// Numbers standardised by the points, and a column for each category. A cell between two categories is in both.
at::Tensor LearnerEnsemble::asRecipientsEncode(const at::Tensor& rows, std::int64_t points) const
{
    const at::Tensor numbers = rows.index_select(1, m_numbers);
    const at::Tensor centred = numbers - numbers.narrow(0, 0, points).mean(0);
    const at::Tensor steps = (rows.index_select(1, m_sources) - m_places) / m_spacings;
    const at::Tensor smooth = (-1.5 * steps.square()).exp(); // Its slope is felt on a category too.
    return at::cat({centred * (centred.narrow(0, 0, points).square().mean(0) + 0.01).rsqrt(),
                    smooth + ((1 - steps.abs()).relu() - smooth).detach()},
                   1);
}

at::Tensor LearnerEnsemble::rowLosses(const at::Tensor& points, const at::Tensor& labels, const at::Tensor& queries,
                                      const at::Tensor& answers, std::uint64_t seed) const
{
    const std::int64_t count = points.size(0);
    const bool isRegression = !m_classShares.defined();
    const at::Tensor targets =
        isRegression
            ? points.slice(1, -1)
            : (labels.unsqueeze(1) == at::arange(m_classShares.size(0), labels.options())).to(points.options());
    const at::Tensor rows = asRecipientsEncode(at::cat({points.narrow(1, 0, queries.size(1)), queries}), count);
    const at::Tensor products = stoppable(rows.mm(rows.narrow(0, 0, count).t()));
    const at::Tensor norms = rows.square().sum(1, true);
    const at::Tensor squares = (norms + norms.narrow(0, 0, count).t() - 2 * products).relu();
    const at::Tensor nearness = (-(squares / (squares.narrow(0, 0, count).mean().detach() + 1e-6) + 1e-4).sqrt()).exp();
    const at::Generator random = at::detail::createCPUGenerator(seed);
    const at::Tensor sides = drawSides(rows, count, random);

    const at::Tensor prior = targets.mean(0);
    const at::Tensor forest = softForest(sides, targets, random);
    const at::Tensor linear = ridgeExcess(products + 1, targets, linearPenalty);
    const at::Tensor near = neighbourMeans(squares.slice(0, count), targets);
    const at::Tensor smooth = ridgeExcess(nearness, targets, kernelPenalty);
    const at::Tensor boosted = softBoosting(sides, targets);
    const std::array outputs =
        isRegression
            ? std::array{linear + prior, near, smooth + prior, forest, boosted}
            : std::array{linearGain * linear + prior.log(), (near + 0.03).log(), kernelGain * smooth + prior.log(),
                         forestSharpness * (forest + 0.02).log() + (1 - forestSharpness) * prior.log(), boosted};
    const auto lossOf = [&](std::size_t member) {
        return isRegression
                   ? numberTarget().rowLosses(outputs.at(member), answers.view({queries.size(0), -1}).narrow(1, 0, 1))
                   : classTarget().rowLosses(outputs.at(member) + (m_classShares / prior).log(), answers);
    };
    return (lossOf(0) + lossOf(1) + lossOf(2) + treeWeight * (lossOf(3) + lossOf(4))) / (3 + 2 * treeWeight);
}

} // namespace icd
