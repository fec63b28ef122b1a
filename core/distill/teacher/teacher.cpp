#include "core/distill/teacher/teacher.h"

#include "core/base/folds.h"
#include "core/base/random.h"
#include "core/distill/groups/groups.h"
#include "core/distill/recipe.h"
#include "core/distill/start.h"
#include "core/distill/teacher/mixup.h"
#include "core/learners/ensemble/oblivious_boosting.h"

namespace icd {
namespace {

constexpr int mostNetworkQueries = 8000; // A published network takes a millisecond or more for each, on a CPU.
constexpr int mostWatchedRows = 5000;

constexpr float ownLabelShare = 0.15F;   // Of a real row's target. Bagging smooths away some detail that is real.
constexpr float leastSpreadShare = 0.2F; // Of the mean error.

/// Fewer folds as the table grows, since a fit then varies less and costs more. Each still learns from most rows.
void dealFolds(EnsembleProblem& ensemble, const std::vector<int>& bundles)
{
    const int rows = ensemble.labels.size();
    const auto [parts, folds] = rows <= 6000     ? std::pair(5, 5)
                                : rows <= 16'000 ? std::pair(6, 4)
                                : rows <= 50'000 ? std::pair(8, 3)
                                                 : std::pair(12, 2);
    const auto isUsed = [&](int fold) { return std::ranges::count(ensemble.foldOfRow, fold) > 0; };
    ensemble.folds = std::min(folds, rows);
    ensemble.foldOfRow = foldsOf(ensemble.labels, bundles, std::min(parts, rows));
    if (!std::ranges::all_of(indices(ensemble.folds), isUsed)) // There are too few groups to keep them whole.
        ensemble.foldOfRow = foldsOf(ensemble.labels, {}, std::min(parts, rows));
    std::ranges::replace_if(ensemble.foldOfRow, [&](int fold) { return fold >= ensemble.folds; }, -1);
}

/// Boosted trees learn where the out-of-fold errors are large.
Eigen::VectorXf variancesAround(const EnsembleProblem& ensemble, const EnsembleOutputs& outputs, const StopToken& stop)
{
    const Labels labels = ensemble.labels.pick(outputs.watched);
    const Eigen::ArrayXf errors = (labels.numberColumn() - outputs.outOfFold.col(0)).cwiseAbs();
    const float usual = errors.mean() + 1e-6F;
    Eigen::ArrayXf spreads = Eigen::ArrayXf::Ones(ensemble.rows.rows());
    if (labels.size() >= 40) {
        // With the prediction as one more column, since errors so often grow with it.
        Matrix rows(ensemble.rows.rows(), ensemble.rows.cols() + 1);
        rows << ensemble.rows, outputs.atRows;
        Matrix watched = rows(outputs.watched, Eigen::indexing::all);
        watched.rightCols(1) = outputs.outOfFold;
        Fold fold{stackedRows({watched, rows}), ensemble.categories, {}, {}, ensemble.seed, 2};
        fold.categories.push_back(0);
        const Labels shares = labels.withNumbers((errors / usual).min(10));
        const std::vector<int> all = indices(labels.size());
        fold.learnt = shares.pick({all.begin(), all.end() - labels.size() / 4});
        fold.watched = shares.pick({all.end() - labels.size() / 4, all.end()});
        spreads = boostedOutputs(fold, stop).bottomRows(rows.rows()).col(0).array().max(leastSpreadShare);
    }
    const Eigen::ArrayXf variances = spreads.square();
    return variances * (errors.square().mean() / variances(outputs.watched).mean());
}

/// Duan's smearing estimate: what a mean of logarithms lacks of the logarithm of the mean, from out-of-fold errors.
float smearingOf(const Labels& logs, const EnsembleOutputs& outputs, float scale)
{
    const Eigen::ArrayXf errors = logs.pick(outputs.watched).numberColumn() - outputs.outOfFold.col(0);
    return std::log((scale * errors).min(30).exp().mean()) / scale;
}

Matrix softTargetsOf(const EnsembleProblem& ensemble, const EnsembleOutputs& outputs, const StopToken& stop)
{
    Matrix all = outputs.atRows;
    if (ensemble.labels.size() <= shortTableRows &&
        ensemble.labels.task() == Task::Classification) // No row is then taught by what its own label did.
        all(outputs.watched, Eigen::indexing::all) = outputs.outOfFold;
    Matrix expected = expectedTargets(all, ensemble.labels.task());
    if (expected.cols() > 1)
        return expected;
    Matrix targets(expected.rows(), 2);
    if (ensemble.labels.task() == Task::Classification) {
        targets << 1 - expected.array(), expected;
        return targets;
    }
    const auto known = ensemble.labels.numberColumn();
    targets << expected.cwiseMax(known.minCoeff()).cwiseMin(known.maxCoeff()), variancesAround(ensemble, outputs, stop);
    return targets;
}

} // namespace

EnsembleProblem ensembleProblemOf(const DistillProblem& problem, const Matrix& others, Effort effort,
                                  std::uint64_t seed)
{
    LabelledRows labelled = problem.training.head(mostTeacherRows);
    EnsembleProblem ensemble{{}, std::vector<int>(labelled.columns()), {}, std::vector(labelled.size(), -1), 1, seed};
    if (effort != Effort::Bagged) {
        labelled = labelled.followedBy(problem.validation.head(mostWatchedRows));
        ensemble.foldOfRow.resize(labelled.size(), 0);
    }
    ensemble.labels = inLogs(labelled.labels, problem.logLink);
    if (effort == Effort::Bagged)
        dealFolds(ensemble, problem.bundles);
    ensemble.rows = alongCurves(stackedRows({labelled.features, others}), quantileTransforms(problem));
    for (const CategoryGrid& grid : problem.categories) {
        ensemble.categories[grid.column] = grid.count;
        for (float& cell : ensemble.rows.col(grid.column))
            cell = static_cast<float>(codeOn(grid, cell));
    }
    return ensemble;
}

Teacher fitTeacher(const DistillProblem& problem, const TeacherWishes& wishes, const StopToken& stop)
{
    const LabelledRows& real = problem.training;
    const int taught = std::min(real.size(), mostTeacherRows);
    const int wanted = wishes.effort == Effort::Bagged ? 32'000 : wishes.effort == Effort::Draft ? 16'000 : 4000;
    // Fewer for a very wide table, whose rows are dear.
    const int ownCount = std::max(
        3 * heldOutRows, std::min({wishes.network && wishes.network->device().isCpu() ? mostNetworkQueries : wanted,
                                   40 * taught, 3'000'000 / real.columns()}));
    Matrix mixed = mixupRows(problem, real.head(taught), ownCount, wishes.seed, stop).rows;
    if (wishes.synthetic.rows() > 0) { // Shuffled, so that the held-out rows are of both kinds.
        std::vector<int> order = indices(ownCount + static_cast<int>(wishes.synthetic.rows()));
        Random(wishes.seed, Stream::Teacher, 3).shuffle(order);
        mixed = stackedRows({mixed, wishes.synthetic})(order, Eigen::indexing::all);
    }
    EnsembleProblem ensemble =
        ensembleProblemOf(problem, stackedRows({mixed, wishes.asked}), wishes.effort, wishes.seed);
    ensemble.network = wishes.network;
    const EnsembleOutputs outputs = fitEnsemble(ensemble, stop);
    Matrix targets = softTargetsOf(ensemble, outputs, stop);
    const float smearing = problem.logLink.empty() ? 0 : smearingOf(ensemble.labels, outputs, problem.logLink[2]);
    targets.col(0).array() += smearing;

    Matrix ofReal = Matrix::Zero(real.size(), targets.cols()); // Past the teacher's rows, the labels serve.
    ofReal.leftCols(real.labels.targetCount()) = inLogs(real.labels, problem.logLink).targets().array() + smearing;
    const Eigen::Index width = real.labels.targetCount();
    const Matrix pulls = (taught > shortTableRows ? ownLabelShare : 0) *
                         (ofReal.topLeftCorner(taught, width) - targets.topLeftCorner(taught, width));
    ofReal.topRows(taught) = targets.topRows(taught);
    ofReal.topLeftCorner(taught, width) += pulls;
    const Matrix ofMixed = targets.middleRows(ensemble.labels.size(), mixed.rows());
    const Eigen::Index learnt = mixed.rows() - heldOutRows;
    Matrix atAsked = targets.bottomRows(wishes.asked.rows());
    if (atAsked.rows() > 0)
        atAsked.col(0) = fromLogs(atAsked.col(0), problem.logLink);
    return {{stackedRows({real.features, mixed.topRows(learnt)}), stackedRows({ofReal, ofMixed.topRows(learnt)}),
             real.labels.weights()},
            {mixed.bottomRows(heldOutRows), ofMixed.bottomRows(heldOutRows)},
            {real.task(), atAsked.leftCols(width)}};
}

Matrix softTargetsFrom(const DistillProblem& problem, int real, const Matrix& others, const Answers& answers,
                       const StopToken& stop)
{
    if (!answers.isRegression())
        return answers.probabilities();
    const LabelledRows labelled = problem.training.head(real);
    DistillProblem own{labelled, problem.validation, problem.categories};
    own.logLink = problem.logLink;
    // The link has no logarithm for an answer below its zero.
    const float least =
        problem.logLink.empty() ? std::numeric_limits<float>::lowest() : labelled.labels.numberColumn().minCoeff();
    const Matrix values =
        inLogs(labelled.labels.withNumbers(answers.numbers().cwiseMax(least)), problem.logLink).targets();
    Matrix targets(answers.size(), 2);
    targets << values, variancesAround(ensembleProblemOf(own, others, Effort::Bagged, 0),
                                       {values, indices(real), values.topRows(real)}, stop);
    return targets;
}

Teacher unansweredTeacher(const DistillProblem& problem, std::uint64_t seed, const StopToken& stop)
{
    const Matrix& own = problem.training.features;
    const Matrix mixed = mixupRows(problem, problem.training, problem.training.size() + heldOutRows, seed, stop).rows;
    return {{stackedRows({own, mixed.topRows(own.rows())}), {}}, {mixed.bottomRows(heldOutRows), {}}};
}

} // namespace icd
