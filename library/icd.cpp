#include "icd/icd.h"

#include "core/export/export.h"
#include "core/export/prediction.h"
#include "core/platform/files.h"
#include "core/interpreting/interpret.h"

#include <future>

namespace icd {
namespace {

/// On a thread of its own, because computing changes how a thread treats denormal numbers.
template <typename Report, typename Request>
Report computeApart(Report (*compute)(const Request&, Device), const Request& request)
{
    const auto prepared = [&] {
        if (request.threads < 0 || request.threads > maxThreads)
            throw InputError(concat("The threads must be from 0, which is one for each core, to ", maxThreads, "."));
        prepareComputeThread(request.threads);
        return compute(request, chooseDevice(request.device));
    };
    try {
        return std::async(std::launch::async, prepared).get();
    } catch (const InputError& error) {
        throw std::invalid_argument(error.what());
    } catch (const std::exception& error) {
        throw std::runtime_error(sentenceFor(error));
    }
}

ReadOptions readingWith(const std::string& label)
{
    return {.columns = {.label = label.empty() ? std::nullopt : std::optional(label)}};
}

TestScores publicScores(const Scores& scores)
{
    return {scores.auc, scores.f1, scores.accuracy};
}

/// Those of `more` that are empty are left out.
Notes withMore(Notes notes, const Notes& more)
{
    notes.insert(notes.end(), more.begin(), more.end());
    std::erase(notes, "");
    return notes;
}

RunOptions optionsOf(const DistillRequest& request)
{
    if (request.seed < 0)
        throw InputError("The seed must be 0 or more.");
    return {.points = request.points,
            .steps = request.steps,
            .seed = static_cast<std::uint64_t>(request.seed),
            .minutes = request.minutes,
            .recipe = Recipe::named(request.recipe),
            .realistic = request.realistic};
}

DistillReport distillOn(const DistillRequest& request, Device device)
{
    const RunOptions options = optionsOf(request);
    refuseToOverwrite(request.table, request.out);
    checkExportPath(request.out);
    const auto table = std::make_shared<const Table>(readTable({request.table}, readingWith(request.label)));
    Run run(table, openModel(modelFor(request.model, table->countFeatures(), std::ssize(table->classes())), device),
            options);
    for (bool goesOn = true; goesOn && !run.isFinished();) {
        run.step({}, false);
        const double done = run.distiller().schedule().step;
        goesOn = !request.progress || request.progress(done / (done + run.stepsLeft()));
    }
    const Export made = makeExport(run, run.distiller().best());
    writeExport(made, request.out);
    const Notes notes = withMore(
        run.notes(), {run.model().attribution(), run.overfittingNote(), concat(notAnonymised, " ", made.closeness())});
    return {run.model().name, made.written.size(), publicScores(made.distilled), publicScores(made.random), notes};
}

PredictReport predictOn(const PredictRequest& request, Device device)
{
    const PredictionSummary summary =
        predictFile({request.context, request.queries, request.out, request.model, device, readingWith(request.label)});
    return {summary.model, summary.rows,
            summary.scoredRows > 0 ? std::optional(publicScores(summary.scores)) : std::nullopt,
            withMore(summary.notes, {summary.attribution})};
}

} // namespace

DistillReport v1::distill(const DistillRequest& request)
{
    return computeApart(distillOn, request);
}

PredictReport v1::predict(const PredictRequest& request)
{
    return computeApart(predictOn, request);
}

} // namespace icd
