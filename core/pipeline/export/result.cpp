#include "core/pipeline/export/result.h"

#include "core/base/metrics/scores_json.h"
#include "core/base/random.h"

namespace icd {
namespace {

Json recordOf(const Run& run, const Result& made, const Request& asked)
{
    const DistillSettings& settings = run.settings();
    Json distances = Json::array();
    for (const float distance : made.closeness.toTraining)
        distances.push_back(std::round(distance * 1e4) / 1e4);
    return {{"program_version", ICD_VERSION},
            {"request", toJson(asked)},
            {"settings",
             {{"recipe", recipeName(settings.recipe)},
              {"realistic", settings.realistic},
              {"portable", settings.portable},
              {"no_copies", asked.noCopies},
              {"points", settings.points},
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
            {"nearest_real_distance", distances},
            {"closeness", toJson(made.closeness)},
            {"privacy", notAnonymised}};
}

/// In the order, and at the distance from real rows, at which they are to be written.
Context pointsToWrite(const Run& run, Context points, const Request& asked)
{
    const std::uint64_t seed = run.settings().seed;
    if (asked.noCopies)
        points = run.model().model.withIntervals(keptFromRealRows(points, *run.data(), seed), run.data()->validation);
    if (!run.settings().portable)
        return points;
    std::vector<int> order = indices(points.size()); // Learners that split or batch their rows expect no order.
    Random(seed, Stream::Ensemble).shuffle(order);
    return points.select(order);
}

Result resultOf(const Run& run, const Context& points, int step, const Assessment& assessment, const Request& asked)
{
    const Dataset& data = *run.data();
    Result made{assessment,
                {.encoding = data.encoding,
                 .points = asExported(points, data.encoding),
                 .model = {run.model().name, run.model().sha256},
                 .decision = run.decision(),
                 .copula = data.encoding.isRegression() ? std::nullopt : std::optional(data.copula()),
                 .sourceRows = data.sourceRows(),
                 .notes = allNotes(run, assessment)},
                step};
    made.written.files = filesOf(made.written, decodeRows(points, data.encoding), recordOf(run, made, asked));
    return made;
}

} // namespace

Result exportStep(const Run& run, const Snapshot& snapshot, const Request& asked, const StopToken& stop)
{
    const Encoding& encoding = run.data()->encoding;
    const Context points = pointsToWrite(run, snapshot.context, asked);
    Assessment found = assess(run, asExported(points, encoding), stop);
    const Snapshot& first = *run.history().at(0);
    const bool areStartingRows =
        first.step == 0 && asExported(snapshot.context, encoding) == asExported(first.context, encoding);
    found.hasLearnt = !areStartingRows || run.data()->unseenRows > 0 ||
                      (asked.noCopies && points.features != snapshot.context.features);
    return resultOf(run, points, snapshot.step, found, asked);
}

Result exportAllRows(const Run& whole, const Run& earlier, const Assessment& scores, const StopToken& stop)
{
    Context points = pointsToWrite(whole, whole.best().context, whole.request());
    if (const std::vector<float>& errors = earlier.best().context.parameters.errorQuantiles; !errors.empty())
        points.parameters.errorQuantiles = errors;
    Assessment kept = scores;
    kept.isOfAllRows = true;
    kept.closeness = closenessOf(asExported(points, whole.data()->encoding).features, *whole.data(), stop);
    Result made = resultOf(whole, points, whole.best().step, kept, whole.request());
    made.written.notes = allNotes(earlier, kept);
    return made;
}

Json testToJson(const Assessment& found, const std::vector<std::string>& classes)
{
    Json test{{"distilled", toJson(found.distilled)}, {"random", toJson(found.random)}};
    test["distilled"]["intervals"] = toJson(found.distilledIntervals);
    if (!found.distilled.isRegression())
        test["distilled"]["recall"] = recallsToJson(found.confusion, classes);
    test["random"]["intervals"] = toJson(found.randomIntervals);
    test["random"]["draws"] = found.draws;
    test["gain"] = {{"intervals", toJson(found.gainIntervals)},
                    {"verdict", found.draws > 0 ? Json(found.verdict()) : Json()}};
    test["gain"].update(toJson(found.distilled - found.random));
    return test;
}

} // namespace icd
