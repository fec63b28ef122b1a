// The two functions of icd/icd.h, from files to files. Their notes are the command line's sentences.

#include "core/data/writing/export_paths.h"
#include "core/pipeline/pipeline.h"
#include "core/pipeline/predict/prediction.h"
#include "icd/icd.h"
#include "library/boundary.h"
#include "library/fitted.h"

namespace icd {
namespace {

template <typename Report, typename Wishes>
Report serve(Report (*compute)(const Wishes&, Device), const Wishes& request)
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
    const ClassScores own = scores.isRegression() ? ClassScores() : scores.classes();
    return {own.auc, own.f1, own.accuracy};
}

DistillReport distillOn(const DistillRequest& request, Device device)
{
    checkExportPath(request.out, {request.table, request.model});
    const v2::Options options{.points = request.points,
                              .steps = request.steps,
                              .minutes = request.minutes,
                              .seed = request.seed,
                              .recipe = request.recipe,
                              .realistic = request.realistic,
                              .model = request.model};
    Request asked = requestOf(options, request.table);
    asked.reading = readingWith(request.label);
    Run run = startRun(asked, device);
    const auto report = [&](const Run& now) { return !request.progress || request.progress(now.shareDone()); };
    const Fitted fitted = Fitted::of(run, {.afterStep = report}, request.device);
    fitted.save(request.out);
    return {run.model().name, fitted.context().points.size(), testScores(fitted.assessment.distilled),
            testScores(fitted.assessment.random), sentences(fitted.notes())};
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

DistillReport distill(const DistillRequest& request)
{
    return serve(distillOn, request);
}

PredictReport predict(const PredictRequest& request)
{
    return serve(predictOn, request);
}

} // namespace icd
