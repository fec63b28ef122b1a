#include "core/pipeline/predict/prediction.h"

#include "core/data/writing/export_paths.h"
#include "core/pipeline/predict/plain_table.h"
#include "core/serving/export/export.h"

namespace icd {
FittedContext readContext(const PredictionJob& job, const StopToken& stop)
{
    return hasOwnSideFile(job.context) ? readExport(job.context) : readPlainTable(job, stop);
}

Predictor predictorFor(const PredictionJob& job, const StopToken& stop)
{
    checkPaths(job);
    FittedContext context = suitedTo(readContext(job, stop), job);
    if (!context.files.csv.empty())
        return Predictor::open(std::move(context), job.model, job.device, stop);
    const NamedModel model = openModel(context.model.name, job.device);
    context.points = model.model.withOwnIntervals(context.points, stop);
    return {std::move(context), model, stop};
}

PredictionSummary predictFile(const PredictionJob& job, const ReportProgress& progress, const StopToken& stop)
{
    const Predictor predictor = predictorFor(job, stop);
    const auto answer = [&](const Matrix& rows, double interval) { return predictor.answers(rows, stop, interval); };
    PredictionSummary summary = writePredictions(job, predictor.context(), answer, progress, stop);
    summary.model = predictor.model().name;
    summary.attribution = predictor.model().notes();
    return summary;
}

} // namespace icd
