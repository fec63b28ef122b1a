#include "core/distill/teacher.h"

#include "core/base/random.h"
#include "core/distill/start.h"
#include "core/learners/decision_tree.h"
#include "core/learners/extra_trees.h"
#include "core/learners/histogram_boosting.h"
#include "core/tensors/tensors.h"

#include <set>

namespace icd {
namespace {

constexpr int mostTeacherRows = 60'000;
constexpr int mostTeacherContext = 4000;
constexpr int mostWatchedRows = 4000;
constexpr int heldOutRows = 1000;
constexpr int mixedNeighbours = 10;
constexpr int neighbourPool = 6000; // Neighbours are sought within blocks of this many rows, so the cost is linear.
constexpr std::size_t mostDiscreteLevels = 12;
constexpr std::array<float, 3> usualWeights{0.5F, 0.25F, 0.25F};
constexpr float usualWeightsRows = 100; // They count as much as this many validation rows.

/// [rows, neighbours]: for each row, the places of those nearest to it.
at::Tensor neighboursOf(const Matrix& places, const StopToken& stop)
{
    const at::Tensor all = toTensor(places, floatsOn(Device::cpu()));
    const std::int64_t blocks = (all.size(0) + neighbourPool - 1) / neighbourPool;
    const std::int64_t count = std::min<std::int64_t>(mixedNeighbours + 1, all.size(0));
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

/// Each is a real row with every number moved a random part of the way to a neighbour's, and every category or code
/// taken from one of the two.
Matrix mixedRows(const DistillTask& task, const Matrix& real, const Matrix& places, int count, std::uint64_t seed,
                 const StopToken& stop)
{
    std::vector<bool> isDiscrete(real.cols());
    for (const CategoryGrid& grid : task.categories)
        isDiscrete[grid.column] = true;
    for (int column = 0; column < real.cols(); ++column) {
        std::set<float> values;
        for (int row = 0; row < real.rows() && values.size() <= mostDiscreteLevels; ++row)
            values.insert(real(row, column));
        isDiscrete[column] = isDiscrete[column] || values.size() <= mostDiscreteLevels;
    }
    const at::Tensor nearest = neighboursOf(places, stop);
    const auto neighbours = nearest.accessor<std::int64_t, 2>();
    Random random(seed, Stream::Teacher, 2);
    Matrix mixed(count, real.cols());
    for (int row = 0; row < count; ++row) {
        const int own = random.below(static_cast<int>(real.rows()));
        const std::int64_t other = neighbours[own][random.below(static_cast<int>(nearest.size(1)))];
        for (int column = 0; column < real.cols(); ++column) {
            const auto share = static_cast<float>(random.uniform());
            mixed(row, column) =
                std::lerp(real(own, column), real(other, column), isDiscrete[column] ? std::round(share) : share);
        }
    }
    return mixed;
}

/// The mixture that best explains the validation rows, which are the first of each member's, by
/// expectation-maximisation.
std::array<float, 3> weighMembers(const std::array<Matrix, 3>& members, const std::vector<int>& labels,
                                  bool hasBoosting)
{
    Eigen::Array3f usual(usualWeights[0], hasBoosting ? usualWeights[1] : 0, usualWeights[2]);
    usual /= usual.sum();
    Eigen::Array3f weights = usual;
    for (int round = 0; round < 100; ++round) {
        Eigen::Array3f credit = usualWeightsRows * usual;
        for (int row = 0; row < std::ssize(labels); ++row) {
            const Eigen::Array3f shares =
                weights * (Eigen::Array3f(members[0](row, labels[row]), members[1](row, labels[row]),
                                          members[2](row, labels[row])) +
                           1e-9F);
            credit += shares / shares.sum();
        }
        weights = credit / credit.sum();
    }
    return {weights[0], weights[1], weights[2]};
}

} // namespace

Teaching teach(const DistillTask& task, const Model& network, std::uint64_t seed,
               const std::optional<TeacherPlan>& plan, const StopToken& stop, const Matrix& standIns)
{
    const LabelledRows training = task.training.head(mostTeacherRows);
    const LabelledRows validation = task.validation.head(mostWatchedRows);
    const std::vector<ColumnCurve> curves = evenCurves(task);
    // Fewer for a long table, whose own rows teach more than mixed ones, and for a very wide one, whose rows are dear.
    const int ownCount = std::min(std::max(5000, std::min(12 * training.size(), 16'000 - training.size())),
                                  std::max(2 * heldOutRows, 4'000'000 / training.columns()));
    Matrix mixed = mixedRows(task, training.features, alongCurves(training.features, curves), ownCount, seed, stop);
    const int mixedCount = ownCount + static_cast<int>(standIns.rows());
    if (standIns.rows() > 0) { // Shuffled, so that the held-out rows are of both kinds.
        mixed.conservativeResize(mixedCount, Eigen::NoChange);
        mixed.bottomRows(standIns.rows()) = standIns;
        std::vector<int> order = LabelledRows::firstRows(mixedCount);
        Random(seed, Stream::Teacher, 3).shuffle(order);
        mixed = mixed(order, Eigen::all).eval();
    }
    Matrix queries(validation.size() + mixedCount, training.columns());
    queries << validation.features, mixed;

    LabelledRows context = training.head(mostTeacherContext);
    context.tuning.curves = curves;
    const BoostedTrees boosted = fitHistogramBoosting(training, validation, seed,
                                                      plan ? std::optional(plan->boostingRounds) : std::nullopt, stop);
    const std::array<Matrix, 3> members{network.prepare(context, stop).probabilities(queries, stop),
                                        boosted.rounds > 0 ? boosted.classify(queries, stop)
                                                           : Matrix::Zero(queries.rows(), training.classes),
                                        extraTreesAnswers(training, queries, seed, stop)};

    Teaching teaching;
    teaching.plan =
        plan.value_or(TeacherPlan{boosted.rounds, weighMembers(members, validation.labels, boosted.rounds > 0)});
    Matrix answers = Matrix::Zero(queries.rows(), training.classes);
    for (std::size_t member = 0; member < members.size(); ++member) {
        answers += teaching.plan.weights.at(member) * members.at(member);
        teaching.validation.at(member) = score(members.at(member).topRows(validation.size()), validation.labels);
    }
    teaching.validation.back() = score(answers.topRows(validation.size()), validation.labels);

    // At its own training rows, the network and the extra trees would only repeat their labels. The boosted trees stop
    // short of that where labels are noisy.
    const int learntCount = mixedCount - heldOutRows;
    const LabelledRows& real = task.training;
    teaching.learnt = {Matrix(real.size() + learntCount, real.columns()),
                       Matrix(real.size() + learntCount, real.classes)};
    teaching.learnt.rows << real.features, mixed.topRows(learntCount);
    teaching.learnt.answers << oneHot(real), answers.middleRows(validation.size(), learntCount);
    if (boosted.rounds > 0) {
        auto own = teaching.learnt.answers.topRows(training.size());
        own += teaching.plan.weights[1] * (boosted.fitted - own);
    }
    teaching.heldOut = {mixed.bottomRows(heldOutRows), answers.bottomRows(heldOutRows)};
    return teaching;
}

Teaching unansweredTeaching(const DistillTask& task, std::uint64_t seed, const StopToken& stop)
{
    const Matrix& own = task.training.features;
    const Matrix mixed =
        mixedRows(task, own, alongCurves(own, evenCurves(task)), task.training.size() + heldOutRows, seed, stop);
    Teaching teaching;
    teaching.learnt.rows.resize(2 * own.rows(), own.cols());
    teaching.learnt.rows << own, mixed.topRows(own.rows());
    teaching.heldOut.rows = mixed.bottomRows(heldOutRows);
    return teaching;
}

} // namespace icd
