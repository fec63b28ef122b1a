#include "core/pipeline/export/result.h"

#include "core/base/metrics/prediction_intervals.h"
#include "core/base/metrics/scores_json.h"
#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include <filesystem>

namespace icd {
namespace {

/// An absolute path often names a user or a client, and in the window no one typed it.
Request withoutAbsolutePaths(Request request)
{
    const auto shorten = [](std::string& text) {
        if (const std::filesystem::path path(text); path.is_absolute())
            text = path.filename().string();
    };
    for (std::string* text : {&request.source, &request.split.test, &request.answers, &request.model, &request.teacher})
        shorten(*text);
    std::ranges::for_each(request.parents, shorten);
    return request;
}

Json recordOf(const Run& run, const Result& made, const Request& asked)
{
    const DistillSettings& settings = run.settings();
    Json distances = Json::array();
    for (const float distance : made.closeness.toTraining)
        distances.push_back(writtenDistance(distance));
    return {{"program_version", ICD_VERSION},
            {"request", toJson(withoutAbsolutePaths(asked))},
            {"settings",
             {{"recipe", recipeName(settings.recipe)},
              {"realistic", settings.isGrouped},
              {"portable", settings.portable},
              {"no_copies", asked.noCopies},
              {"points", run.points()},
              {"steps", settings.steps},
              {"minutes", settings.minutes},
              {"rate", settings.rate},
              {"batch", settings.batch},
              {"patience", settings.patience},
              {"seed", settings.seed},
              {"group", run.data()->group},
              {"order", run.data()->order}}},
            {"step", made.step},
            {"test", testToJson(made, run.data()->encoding.classes())},
            {"all_rows", made.isOfAllRows},
            {"fidelity", toJson(made.fidelity)},
            {"nearest_real_distance", distances},
            {"closeness", toJson(made.closeness)},
            {"audit", toJson(made.audit)},
            {"privacy", notAnonymised}};
}

/// In the order, and at the distance from real rows, at which they are to be written.
Context pointsToWrite(const Run& run, Context points, const Request& asked, bool isHeldOut = true)
{
    const std::uint64_t seed = run.settings().seed;
    if (asked.noCopies)
        points = keptFromRealRows(points, *run.data(), seed);
    if (asked.noCopies && isHeldOut) // Else its validation rows would make the intervals too narrow.
        points = run.model().model.withIntervals(points, run.data()->validation);
    if (!run.settings().portable)
        return points;
    std::vector<int> order = indices(points.size()); // Learners that split or batch their rows expect no order.
    Random(seed, Stream::Ensemble).shuffle(order);
    return points.select(order);
}

void scoreWithoutLeaks(Assessment& found, const Run& run, const StopToken& stop)
{
    const Dataset& data = *run.data();
    for (const Note& note : data.notes) {
        if (note.code == "label-in-disguise")
            found.leaks.push_back(note.column);
    }
    if (found.leaks.empty() || data.test.size() == 0)
        return;
    std::array parts{data.training.head(20'000), data.validation.head(2000), data.test.head(10'000)};
    for (int index = 0; index < data.training.columns(); ++index) {
        const bool isLeak =
            std::ranges::count(found.leaks, data.encoding.columns[data.encoding.features[index].column]) > 0;
        for (LabelledRows& part : parts)
            part.features.col(index) *= isLeak ? 0 : 1;
    }
    const Teacher teacher = fitTeacher({parts[0], parts[1], run.setup().problem().categories},
                                       {Effort::Sketch, run.settings().seed, {}, parts[2].features}, stop);
    found.withoutLeaks = score(teacher.atAsked, parts[2].labels);
}

std::optional<Fidelity> fidelityAt(const Run& run, const Context& tested, const HeldOutAnswers& heldOut,
                                   const StopToken& stop)
{
    Answers own = heldOut.own;
    Answers ofTeacher = heldOut.ofTeacher;
    if (run.teacher() && run.teacher()->unlearnt.rows.rows() > 0) {
        own = run.model().model.prepare(tested, stop).answers(run.teacher()->unlearnt.rows, stop);
        ofTeacher = {own.task(), run.teacher()->unlearnt.targets};
    }
    if (ofTeacher.size() == 0)
        return {};
    Fidelity found = fidelityOf(own, ofTeacher, run.data()->encoding.labelScale().unit);
    const Inputs& inputs = run.setup().inputs;
    found.teacherSawTestRows = !run.data()->ownTest && (inputs.answers || (inputs.teacher && inputs.teacher->isFitted));
    return found;
}

/// As `exportStep` says. It may give the points better intervals.
void measure(Assessment& found, Context& points, const Run& run, const Dataset& learnt, const Snapshot& snapshot,
             const Request& asked, const StopToken& stop)
{
    const Stopwatch watch;
    const auto isLate = [&] {
        return run.settings().minutes > 0 && run.seconds() + watch.seconds() > 60 * run.settings().minutes;
    };
    const auto asWritten = [&](const Run& own, const Context& context) {
        return asExported(pointsToWrite(own, context, asked), own.data()->encoding);
    };
    const Context tested =
        found.isOfOthers ? asWritten(run, snapshot.heldOutContext()) : asExported(points, learnt.encoding);
    // Other runs say nothing about points that were changed by hand.
    const bool isAutomatic = snapshot.twin && !snapshot.edited && !run.distiller().state().origin.edited;
    std::optional<HeldOutAnswers> answers =
        isAutomatic ? crossValidated(run, points.size(), asWritten, isLate, stop) : std::nullopt;
    if (!answers)
        answers = answersAtTestRows(run, tested, isLate, stop);
    if (points.isRegression() && answers->folds > 0)
        points = run.model().model.withIntervalsLike(points, learnt.training.features, answers->own,
                                                     errorQuantilesOf(answers->own, answers->labels), stop);
    else if (snapshot.twin && asked.noCopies)
        points = run.withIntervalsOfTwin(points, pointsToWrite(run, *snapshot.twin, asked));
    assess(found, *answers, stop);
    found.fidelity = fidelityAt(run, tested, *answers, stop);
    scoreWithoutLeaks(found, run, stop);
    const Context& unrounded = run.distiller().bestUnrounded().context;
    found.unrounded = tested == unrounded && found.folds == 0 ? found.distilled : run.test(unrounded, stop);
    found.closeness = closenessOf(asExported(points, learnt.encoding).features, learnt, stop);
    if (found.isOfOthers) { // No row is held out of these points, so the scored ones are compared in their place.
        Closeness twin = closenessOf(tested.features, *run.data(), stop);
        twin.toTraining = std::move(found.closeness.toTraining);
        twin.copies = found.closeness.copies;
        found.closeness = std::move(twin);
    }
    found.isWhole = true;
}

/// By their groups' sizes, but so that the classes have their real shares. The mean is 1.
std::vector<double> weightsOf(const Labels& points, const std::vector<PointSummary>& summaries, const Labels& real)
{
    Eigen::ArrayXd weights = Eigen::ArrayXd::Ones(points.size());
    for (int point = 0; point < std::ssize(summaries); ++point)
        weights[point] = static_cast<double>(summaries[point].rows);
    if (points.task() == Task::Classification) {
        const Eigen::ArrayXd held = (points.targets().cast<double>().transpose() * weights.matrix()).array();
        const Eigen::ArrayXd wanted = real.meanTargets().cast<double>().transpose();
        weights *= (wanted / held)(points.classes());
    }
    weights = (weights / weights.mean()).unaryExpr([](double weight) { return roundedTo(weight, 3); });
    return {weights.begin(), weights.end()};
}

/// Says what the points stand for, and audits the files as they are read back.
void describe(Result& made, const Run& run, const std::shared_ptr<const Dataset>& learnt, const StopToken& stop)
{
    const bool areGroups = run.settings().isGrouped;
    made.summaries = summariesOf(run, learnt, made.written.points, run.settings().forVote ? 200'000 : 20'000, stop);
    if (learnt->unseenRows == 0) // Or the rows that its values stand for are not at hand.
        made.audit.examine(parseExport(made.written.files, "the export"), *learnt->table, areGroups, stop);
    else
        made.audit.noteGroup(learnt->minGroup, "what earlier exports held");
    if (areGroups)
        made.audit.noteGroup(std::ranges::min(made.summaries, {}, &PointSummary::subjects).subjects, "a point's group");
}

Result resultOf(const Run& run, const std::shared_ptr<const Dataset>& learnt, Context points, int step,
                const Assessment& assessment, const Request& asked, const StopToken& stop)
{
    const Dataset& data = *learnt;
    points.parameters.errorQuantiles = pooledQuantiles(points.parameters.errorQuantiles, data.minGroup);
    Result made{assessment,
                {.encoding = data.encoding,
                 .points = asExported(points, data.encoding),
                 .model = {run.model().name, run.model().sha256},
                 .decision = run.decision(),
                 .copula = data.encoding.isRegression() ? std::nullopt : std::optional(data.copula()),
                 .sourceRows = data.sourceRows(),
                 .minGroup = data.minGroup},
                step};
    for (const FittedContext& parent :
         run.setup().inputs.parents ? std::span(*run.setup().inputs.parents) : std::span<const FittedContext>())
        std::ranges::copy(parent.sources, std::back_inserter(made.written.sources));
    if (const std::shared_ptr<const Table>& source = run.setup().inputs.table; source && source->fingerprint.rows > 0)
        made.written.sources.push_back(source->fingerprint);
    made.audit.minGroup = data.minGroup;
    made.audit.subject = data.subject;
    const Table cells = decodeRows(points, data.encoding);
    made.written.files = filesOf(made.written, cells, {});
    try {
        describe(made, run, learnt, stop);
    } catch (const Cancelled&) {
        made.audit.smallestGroup.reset();
        made.isWhole = false;
    }
    if (run.settings().portable && std::ranges::count(data.encoding.columns, weightColumnName) == 0)
        made.written.weights = weightsOf(points.labels, made.summaries, data.teachable().labels);
    made.written.notes = allNotes(run, made);
    made.written.files = filesOf(made.written, cells, recordOf(run, made, asked));
    return made;
}

} // namespace

Result exportStep(const Run& run, const Snapshot& snapshot, const Request& asked, const StopToken& stop)
{
    const Encoding& encoding = run.data()->encoding;
    Context points = pointsToWrite(run, snapshot.context, asked, !snapshot.twin);
    const auto learnt = snapshot.twin ? std::make_shared<const Dataset>(withAllRows(*run.data())) : run.data();
    Assessment found = unmeasured(points.task());
    found.isOfAllRows = snapshot.twin.has_value();
    found.isOfOthers = snapshot.twin && !run.data()->ownTest;
    try {
        measure(found, points, run, *learnt, snapshot, asked, stop);
    } catch (const Cancelled&) {
        found.isWhole = false; // The points should be written all the same.
    }
    const Snapshot& first = *run.history().at(0);
    const bool areStartingRows =
        first.step == 0 && asExported(snapshot.context, encoding) == asExported(first.context, encoding);
    found.hasLearnt = !areStartingRows || run.data()->unseenRows > 0 ||
                      (asked.noCopies && points.features != snapshot.context.features);
    return resultOf(run, learnt, points, snapshot.step, found, asked, stop);
}

Context testedPoints(const Run& run, const Snapshot& snapshot, const Result& made)
{
    return made.isOfOthers
               ? asExported(pointsToWrite(run, snapshot.heldOutContext(), run.request()), run.data()->encoding)
               : made.written.points;
}

Json testToJson(const Assessment& found, const std::vector<std::string>& classes)
{
    Json test{{"distilled", toJson(found.distilled)}, {"random", toJson(found.random)}};
    test["distilled"]["intervals"] = toJson(found.distilledIntervals);
    if (!found.distilled.isRegression())
        test["distilled"]["recall"] = recallsToJson(found.confusion, classes);
    test["random"]["intervals"] = toJson(found.randomIntervals);
    test["teacher"] = found.teacher ? toJson(*found.teacher) : Json();
    if (found.withoutLeaks)
        test["without_leaks"] = {{"columns", found.leaks}, {"scores", toJson(*found.withoutLeaks)}};
    test["rows"] = found.scoredRows;
    test["folds"] = found.folds;
    test["random"]["draws"] = found.draws;
    test["gain"] = {{"intervals", toJson(found.gainIntervals)},
                    {"verdict", found.draws > 0 ? Json(found.verdict()) : Json()}};
    test["gain"].update(toJson(found.distilled - found.random));
    return test;
}

} // namespace icd
