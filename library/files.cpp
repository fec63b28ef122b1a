// The two functions of version 1, from files to files. Their notes are the command line's sentences.

#include "core/data/reading/formats.h"
#include "core/data/writing/export_paths.h"
#include "core/pipeline/export/export.h"
#include "core/pipeline/predict/prediction.h"
#include "icd/icd.h"
#include "library/boundary.h"

namespace icd {
namespace {

template <typename Report, typename Request>
Report serve(Report (*compute)(const Request&, Device), const Request& request)
{
    try {
        return computeApart(request.threads, request.device, [&](Device device) { return compute(request, device); });
    } catch (const InputError& error) {
        throw std::invalid_argument(error.what());
    } catch (const std::exception& error) {
        throw std::runtime_error(sentence(noteOf(error)));
    }
}

/// Its reports have no place for the scores of a number.
ReadOptions readingWith(const std::string& label)
{
    return {.columns = {.label = label.empty() ? std::nullopt : std::optional(label), .task = Task::Classification}};
}

TestScores testScores(const Scores& scores)
{
    return {scores.auc, scores.f1, scores.accuracy};
}

DistillReport distillOn(const DistillRequest& request, Device device)
{
    const RunOptions options{.points = request.points,
                             .steps = request.steps,
                             .seed = checkedSeed(request.seed),
                             .minutes = request.minutes,
                             .recipe = Recipe::named(request.recipe),
                             .realistic = request.realistic};
    checkExportPath(request.out, {request.table, request.model});
    const auto table = std::make_shared<const Table>(readTable({request.table}, readingWith(request.label)));
    Run run(table, openModel(modelFor(request.model, *table), device), options);
    run.addNotes(deviceNotes(request.device));
    run.proceed([&] { return !request.progress || request.progress(run.shareDone()); });
    const Export made = makeExport(run, run.distiller().best());
    writeExport(made, request.out);
    return {run.model().name, made.written.size(), testScores(made.distilled), testScores(made.random),
            sentences(allNotes(run, made))};
}

PredictReport predictOn(const PredictRequest& request, Device device)
{
    PredictionSummary summary =
        predictFile({request.context, request.queries, request.out, request.model, device, readingWith(request.label)});
    append(summary.notes, summary.attribution);
    return {summary.model, summary.rows,
            summary.scoredRows > 0 ? std::optional(testScores(summary.scores)) : std::nullopt,
            sentences(summary.notes)};
}

} // namespace

DistillReport v1::distill(const DistillRequest& request)
{
    return serve(distillOn, request);
}

PredictReport v1::predict(const PredictRequest& request)
{
    return serve(predictOn, request);
}

} // namespace icd
