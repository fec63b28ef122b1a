#include "core/pipeline/export/held_out.h"

#include "core/base/folds.h"
#include "core/base/random.h"
#include "core/nn/tensors/turns.h"

namespace icd {
namespace {

constexpr int mostCrossValidatedRows = 2000;
constexpr int scoringFolds = 5;
constexpr int partsOfFold = 2; // Of the next fold, one part validates.
constexpr int foldSteps = 40;
constexpr int foldDraws = 2;
constexpr int randomRowDraws = 5;

/// Nothing that a fold learns or chooses has seen its test rows. Empty if one would lack rows or a class.
std::vector<Split> splitsIntoFolds(const Dataset& data, std::uint64_t seed)
{
    std::vector<int> rows = indices(data.table->rows);
    Random(seed, Stream::Split, 2).shuffle(rows);
    const Labels labels = encodeRows(*data.table, data.encoding, rows).labels;
    const std::vector<int> parts =
        foldsOf(labels, bundlesOf(*data.table, data.group, rows), scoringFolds * partsOfFold);
    std::vector<Split> splits(scoringFolds);
    for (int fold = 0; fold < scoringFolds; ++fold) {
        Split& split = splits[fold];
        std::vector<bool> isLearnt(labels.strataCount());
        for (int place = 0; place < labels.size(); ++place) {
            const int part = parts[place];
            std::vector<int>& own = part >= 0 && part % scoringFolds == fold ? split.test
                                    : part == (fold + 1) % scoringFolds      ? split.validation
                                                                             : split.training;
            own.push_back(rows[place]);
            if (&own == &split.training)
                isLearnt[labels.stratum(place)] = true;
        }
        if (split.test.empty() || split.validation.empty() || std::ranges::count(isLearnt, false) > 0)
            return {};
    }
    return splits;
}

Answers joinedAnswers(const std::vector<Answers>& parts)
{
    std::vector<Matrix> outputs(parts.size());
    std::ranges::transform(parts, outputs.begin(), &Answers::outputs);
    return {parts[0].task(), stackedRows(outputs)};
}

Answers randomRowsAnswers(const Run& run, const Context& like, int draw, const StopToken& stop)
{
    return run.baselineModel()
        .model.prepare(run.randomRowsFor(like, draw, stop), stop)
        .answers(run.data()->test.features, stop);
}

Run runOfFold(const Run& run, const Split& split, int points, const StopToken& stop)
{
    RunSetup setup = run.setup();
    setup.data = std::make_shared<const Dataset>(withSplit(*run.data(), split));
    DistillSettings& settings = setup.settings;
    settings.points = points;
    settings.steps = std::min(settings.steps, foldSteps);
    settings.minutes = 0;
    settings.patience = 0;

    settings.choosesPoints = false;
    setup.teacher = std::make_shared<const Teacher>(
        fitTeacher(setup.problem(), {Effort::Sketch, settings.seed, {}, setup.data->test.features}, stop));
    Run brief(setup, run.model(), stop);
    while (!brief.isFinished())
        brief.step(stop, false);
    return brief;
}

} // namespace

HeldOutAnswers answersAtTestRows(const Run& run, const Context& written, const std::function<bool()>& isLate,
                                 const StopToken& stop)
{
    const Dataset& data = *run.data();
    const PreparedContext prepared = run.model().model.prepare(written, stop);
    HeldOutAnswers found{data.test.labels,
                         data.ownTest ? std::vector<int>() : bundlesOf(*data.table, data.group, data.split.test),
                         prepared.answers(data.test.features, stop),
                         {},
                         run.setup().teacherScores};
    found.attack.add(prepared, written, data.training, data.test, stop);
    if (run.teacher())
        found.ofTeacher = run.teacher()->atAsked;
    // Large contexts are dear to read, and their draws differ little.
    const bool isLarge =
        written.size() * (written.size() + data.test.size() + 4.0 * written.columns() * written.labels.strataCount()) >
        3e6;
    for (int draw = 0; draw < (isLarge ? 1 : randomRowDraws) && (!isLate() || (draw == 0 && !isLarge)); ++draw)
        found.random.push_back(randomRowsAnswers(run, written, draw, stop));
    return found;
}

std::optional<HeldOutAnswers> crossValidated(const Run& run, int points, const AsWritten& asWritten,
                                             const std::function<bool()>& isLate, const StopToken& stop)
{
    const Dataset& data = *run.data();
    const bool isRandomSplit = !data.ownTest && data.order.empty() && !run.request().split.rows && data.unseenRows == 0;
    if (!run.settings().forVote || !isRandomSplit || run.request().namesTeacher() ||
        data.table->rows > mostCrossValidatedRows)
        return {};
    const std::vector<Split> splits = splitsIntoFolds(data, run.request().splitSeed());
    if (splits.empty())
        return {};

    std::vector<Answers> own(scoringFolds);
    std::vector<Answers> teacher(scoringFolds);
    std::vector random(foldDraws, own);
    std::vector<MembershipAttack> attacks(scoringFolds);
    std::vector<StoppableJob> jobs;
    std::vector<int> rows;
    for (int fold = 0; fold < scoringFolds; ++fold) {
        rows.insert(rows.end(), splits[fold].test.begin(), splits[fold].test.end());
        jobs.emplace_back([&, fold](const StopToken& token) {
            const Run brief = runOfFold(run, splits[fold], points, token);
            const Context written = asWritten(brief, brief.best().context);
            const PreparedContext prepared = run.model().model.prepare(written, token);
            own[fold] = prepared.answers(brief.data()->test.features, token);
            attacks[fold].add(prepared, written, brief.data()->training, brief.data()->test, token);
            teacher[fold] = brief.teacher()->atAsked;
            for (int draw = 0; draw < foldDraws; ++draw)
                random[draw][fold] = randomRowsAnswers(brief, written, draw, token);
        });
    }
    try {
        inTurns(jobs, StopToken([&] { return stop.requested() || isLate(); }));
    } catch (const Cancelled&) {
        if (stop.requested())
            throw;
        return {};
    }
    HeldOutAnswers found{encodeRows(*data.table, data.encoding, rows).labels, bundlesOf(*data.table, data.group, rows),
                         joinedAnswers(own)};
    std::ranges::transform(random, std::back_inserter(found.random), joinedAnswers);
    found.rows = rows;
    found.ofTeacher = joinedAnswers(teacher);
    found.teacher = score(found.ofTeacher, found.labels);
    found.folds = scoringFolds;
    for (const MembershipAttack& attack : attacks)
        found.attack.add(attack);

    return found;
}

} // namespace icd
