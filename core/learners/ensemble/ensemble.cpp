#include "core/learners/ensemble/ensemble.h"

#include "core/base/random.h"
#include "core/learners/ensemble/category_statistics.h"
#include "core/learners/ensemble/embedding_network.h"
#include "core/learners/ensemble/extra_trees.h"
#include "core/learners/ensemble/gaussian_process.h"
#include "core/learners/ensemble/log_scale.h"
#include "core/learners/ensemble/oblivious_boosting.h"
#include "core/learners/ensemble/stacking.h"
#include "core/nn/tensors/turns.h"

namespace icd {
namespace {

constexpr int mostNetworkRows = 2000; // In its context, on a CPU.
constexpr int mostProcessRows = 30'000;
constexpr float leastMeanShare = 0.01F; // A share that a few rows make up says little below this.

enum class Member : std::uint8_t { Process, Perceptron, Boosted, Randomised, Network };

struct MemberFit {
    Member member;
    bool isInLogs = false;
    /// Each fold's outputs at the problem's rows. One that `needsNoBagging` gives only those at the rows that the fold
    /// watches.
    std::vector<Matrix> ofFolds = {};
    ProcessShape shape = {};
    Matrix ofAllRows = {}; ///< Of such a member.

    /// It has nothing to stop early.
    bool needsNoBagging() const { return member == Member::Process || member == Member::Network; }
};

Matrix outputsOfMeans(const Matrix& means, Task task)
{
    if (task == Task::Regression)
        return means;
    const Eigen::ArrayXXf shares = means.array().max(0).min(1);
    if (means.cols() == 1)
        return ((shares + leastMeanShare) / (1 + leastMeanShare - shares)).log();
    return (shares + leastMeanShare).log();
}

/// At the fold's first `count` rows. A network reads no weights, so its context is drawn by them.
Matrix networkOutputs(const Model& model, const Fold& fold, Eigen::Index count, const StopToken& stop)
{
    std::vector<int> rows =
        indices(std::min(fold.learnt.size(), model.device().isCpu() ? mostNetworkRows : maxContextRows));
    if (!fold.learnt.weights().empty()) {
        Random random(fold.seed, Stream::Teacher, 7);
        const WeightedDraw draw(fold.learnt.weights());
        std::ranges::generate(rows, [&] { return draw(random); });
    }
    const Context context({fold.rows(rows, Eigen::indexing::all), fold.learnt.pick(rows)});
    const Answers answers = model.prepare(context, stop).answers(fold.rows.topRows(count), stop);
    return answers.isRegression()
               ? Matrix(answers.numbers())
               : outputsOfMeans(answers.probabilities().rightCols(fold.outputs()), Task::Classification);
}

class EnsembleFit {
public:
    explicit EnsembleFit(const EnsembleProblem& problem)
        : m_problem(problem), m_places(withCategoriesAsNumbers(foldOf(problem, {}).first, CategoryUse::Distances))
    {
        if (problem.labels.task() == Task::Regression)
            m_logs.emplace(problem.labels);
        for (const Member member : {Member::Process, Member::Perceptron, Member::Boosted, Member::Randomised}) {
            m_fits.push_back({member, false, std::vector<Matrix>(problem.folds)});
            if (m_logs && m_logs->isCalledFor() && member <= Member::Perceptron)
                m_fits.push_back({member, true, std::vector<Matrix>(problem.folds)});
        }
        if (problem.network)
            m_fits.push_back({Member::Network, false, std::vector<Matrix>(problem.folds)});
    }

    void run(const StopToken& stop)
    {
        std::vector<StoppableJob> first;
        std::vector<StoppableJob> then;
        for (MemberFit& fit : m_fits) {
            if (fit.member == Member::Process)
                first.emplace_back([&](const StopToken& own) { fitShape(fit, own); });
            if (fit.needsNoBagging() && m_problem.folds > 1)
                then.emplace_back([&](const StopToken& own) { fit.ofAllRows = answersOf(fit, {}, own); });
            for (int fold = 0; fold < m_problem.folds; ++fold)
                (fit.member == Member::Perceptron || fit.member == Member::Boosted ? first : then)
                    .emplace_back([&, fold](const StopToken& own) { fit.ofFolds[fold] = answersOf(fit, fold, own); });
        }
        inTurns(first, stop);
        inTurns(then, stop);
    }

    EnsembleOutputs stacked() const
    {
        std::vector<int> watched = indices(m_problem.labels.size());
        std::erase_if(watched, [&](int row) { return m_problem.foldOfRow[row] < 0; });
        std::vector<Matrix> outOfFold;
        std::vector<Matrix> means;
        for (const MemberFit& fit : m_fits) {
            Matrix& own = outOfFold.emplace_back(std::ssize(watched), fit.ofFolds[0].cols());
            for (int place = 0; place < own.rows(); ++place)
                own.row(place) = fit.ofFolds[m_problem.foldOfRow[watched[place]]].row(watched[place]);
            Matrix& mean = means.emplace_back(Matrix::Zero(m_problem.rows.rows(), own.cols()));
            for (const Matrix& outputs : fit.ofFolds)
                mean += outputs / static_cast<float>(m_problem.folds);
            if (fit.ofAllRows.size() > 0)
                mean = fit.ofAllRows;
        }
        const Stack stack = fitStack(outOfFold, m_problem.labels.pick(watched));
        return {stack.of(means), watched, stack.of(outOfFold)};
    }

private:
    void fitShape(MemberFit& fit, const StopToken& stop) const
    {
        const Labels labels = m_problem.labels.pick(indices(std::min(mostProcessRows, m_problem.labels.size())));
        fit.shape =
            fitProcessShape(m_places, outputTargets(fit.isInLogs ? m_logs->of(labels) : labels), m_problem.seed, stop);
    }

    /// At the problem's rows.
    Matrix answersOf(const MemberFit& fit, std::optional<int> number, const StopToken& stop) const
    {
        auto [fold, places] = foldOf(m_problem, number);
        const Labels learnt = fold.learnt;
        if (fit.isInLogs) {
            fold.learnt = m_logs->of(fold.learnt);
            fold.watched = m_logs->of(fold.watched);
        }
        if (fit.needsNoBagging() && number && m_problem.folds > 1)
            places.resize(fold.learnt.size() + fold.watched.size());
        const Matrix outputs = outputsOf(fit, fold, places, stop);
        Matrix placed = Matrix::Zero(m_problem.rows.rows(), outputs.cols());
        placed(places, Eigen::indexing::all) = fit.isInLogs ? m_logs->back(outputs, learnt) : outputs;
        return placed;
    }

    Matrix outputsOf(const MemberFit& fit, const Fold& fold, const std::vector<int>& places,
                     const StopToken& stop) const
    {
        const Task task = fold.learnt.task();
        switch (fit.member) {
        case Member::Network:
            return networkOutputs(*m_problem.network, fold, std::ssize(places), stop);
        case Member::Perceptron:
            return perceptronOutputs(fold, stop);
        case Member::Boosted:
            return boostedOutputs(fold, stop);
        case Member::Randomised:
            return outputsOfMeans(extraTreesMeans(fold, stop), task);
        default:
            const Matrix targets = outputTargets(fold.learnt).topRows(std::min(mostProcessRows, fold.learnt.size()));
            return outputsOfMeans(processMeans(fit.shape, m_places(places, Eigen::indexing::all), targets,
                                               fold.learnt.weightColumn().head(targets.rows()), stop),
                                  task);
        }
    }

    const EnsembleProblem& m_problem;
    Matrix m_places; ///< The rows as the processes see them.
    std::optional<LogScale> m_logs;
    std::vector<MemberFit> m_fits;
};

} // namespace

std::pair<Fold, std::vector<int>> foldOf(const EnsembleProblem& problem, std::optional<int> number)
{
    std::vector<int> learnt;
    std::vector<int> watched;
    for (int row = 0; row < problem.labels.size(); ++row)
        (problem.foldOfRow[row] == number ? watched : learnt).push_back(row);
    std::vector<int> places = indices(static_cast<int>(problem.rows.rows()));
    std::ranges::copy(watched, std::ranges::copy(learnt, places.begin()).out);
    return {Fold{problem.rows(places, Eigen::indexing::all), problem.categories, problem.labels.pick(learnt),
                 problem.labels.pick(watched), Random(problem.seed, Stream::Teacher, number.value_or(-1)).bits(),
                 number.value_or(0)},
            places};
}

EnsembleOutputs fitEnsemble(const EnsembleProblem& problem, const StopToken& stop)
{
    EnsembleFit fit(problem);
    fit.run(stop);
    return fit.stacked();
}

} // namespace icd
