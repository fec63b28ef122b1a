#include "core/distill/teacher/teacher.h"

#include "core/base/random.h"
#include "core/distill/start.h"
#include "core/distill/teacher/mixup.h"
#include "core/distill/teacher/number_teacher.h"
#include "core/learners/decision_tree.h"
#include "core/learners/extra_trees.h"
#include "core/learners/histogram_boosting.h"
#include "core/nn/tensors/tensors.h"

namespace icd {
namespace {

constexpr int mostTeacherRows = 60'000;
constexpr int mostTeacherContext = 4000;
constexpr int mostWatchedRows = 4000;
constexpr int heldOutRows = 1000;
constexpr std::array<float, 3> usualWeights{0.5F, 0.25F, 0.25F};
constexpr float usualWeightsRows = 100; // They count as much as this many validation rows.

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

TeacherTargets fitClassTeacher(const LabelledRows& training, const LabelledRows& validation,
                               const std::vector<ColumnCurve>& curves, const Matrix& queries, const Model& network,
                               std::uint64_t seed, const std::optional<TeacherPlan>& plan, const StopToken& stop)
{
    const Context context(training.head(mostTeacherContext), {.curves = curves});
    const BoostedTrees boosted = fitHistogramBoosting(training, validation, seed,
                                                      plan ? std::optional(plan->boostingRounds) : std::nullopt, stop);
    const std::array<Matrix, 3> members{network.prepare(context, stop).answers(queries, stop).probabilities(),
                                        boosted.rounds > 0 ? boosted.predict(queries, stop).probabilities()
                                                           : Matrix::Zero(queries.rows(), training.labels.classCount()),
                                        extraTreesAnswers(training, queries, seed, stop)};

    TeacherTargets fitted;
    fitted.plan = plan.value_or(
        TeacherPlan{boosted.rounds, weighMembers(members, validation.labels.classes(), boosted.rounds > 0)});
    Matrix& answers = fitted.atQueries = Matrix::Zero(queries.rows(), training.labels.classCount());
    for (std::size_t member = 0; member < members.size(); ++member) {
        answers += fitted.plan.weights.at(member) * members.at(member);
        fitted.validation.at(member) =
            score(Answers::ofClasses(members.at(member).topRows(validation.size())), validation.labels);
    }
    fitted.validation.back() = score(Answers::ofClasses(answers.topRows(validation.size())), validation.labels);

    // At its own training rows, the network and the extra trees would only repeat their labels. The boosted trees stop
    // short of that where labels are noisy.
    fitted.atTraining = training.labels.targets();
    if (boosted.rounds > 0)
        fitted.atTraining += fitted.plan.weights[1] * (boosted.fitted - fitted.atTraining);
    return fitted;
}

} // namespace

Teacher fitTeacher(const DistillProblem& problem, const Model& network, std::uint64_t seed,
                   const std::optional<TeacherPlan>& plan, const StopToken& stop, const Matrix& synthetic)
{
    const LabelledRows training = problem.training.head(mostTeacherRows);
    const LabelledRows validation = problem.validation.head(mostWatchedRows);
    const std::vector<ColumnCurve> curves = quantileTransforms(problem);
    // Fewer for a long table, whose own rows teach more than mixed ones, and for a very wide one, whose rows are dear.
    const int ownCount = std::min(std::max(5000, std::min(12 * training.size(), 16'000 - training.size())),
                                  std::max(2 * heldOutRows, 4'000'000 / training.columns()));
    Matrix mixed = mixupRows(problem, training.features, ownCount, seed, stop);
    const int mixupCount = ownCount + static_cast<int>(synthetic.rows());
    if (synthetic.rows() > 0) { // Shuffled, so that the held-out rows are of both kinds.
        mixed.conservativeResize(mixupCount, Eigen::NoChange);
        mixed.bottomRows(synthetic.rows()) = synthetic;
        std::vector<int> order = indices(mixupCount);
        Random(seed, Stream::Teacher, 3).shuffle(order);
        mixed = mixed(order, Eigen::indexing::all).eval();
    }
    Matrix queries(validation.size() + mixupCount, training.columns());
    queries << validation.features, mixed;

    const TeacherTargets fitted =
        training.isRegression() ? fitNumberTeacher(training, validation, curves, queries, seed, plan, stop)
                                : fitClassTeacher(training, validation, curves, queries, network, seed, plan, stop);

    const int learntCount = mixupCount - heldOutRows;
    const LabelledRows& real = problem.training;
    Teacher teacher{{Matrix(real.size() + learntCount, real.columns()),
                     Matrix::Zero(real.size() + learntCount, fitted.atQueries.cols())},
                    {mixed.bottomRows(heldOutRows), fitted.atQueries.bottomRows(heldOutRows)},
                    fitted.plan,
                    fitted.validation};
    teacher.learnt.rows << real.features, mixed.topRows(learntCount);
    const Matrix labels = real.labels.targets(); // For the rows of a long table that the teacher has not seen.
    teacher.learnt.targets.topLeftCorner(labels.rows(), labels.cols()) = labels;
    teacher.learnt.targets.topRows(training.size()) = fitted.atTraining;
    teacher.learnt.targets.bottomRows(learntCount) = fitted.atQueries.middleRows(validation.size(), learntCount);
    return teacher;
}

Teacher unansweredTeacher(const DistillProblem& problem, std::uint64_t seed, const StopToken& stop)
{
    const Matrix& own = problem.training.features;
    const Matrix mixed = mixupRows(problem, own, problem.training.size() + heldOutRows, seed, stop);
    Teacher teacher;
    teacher.learnt.rows.resize(2 * own.rows(), own.cols());
    teacher.learnt.rows << own, mixed.topRows(own.rows());
    teacher.heldOut.rows = mixed.bottomRows(heldOutRows);
    return teacher;
}

} // namespace icd
