#pragma once

#include "core/pipeline/predict/predictor.h"
#include "core/serving/predict/prediction_job.h"

namespace icd {

/// An export, or else a plain table.
FittedContext readContext(const PredictionJob& job, const StopToken& stop = {});
/// With the job's decision. It refuses a job whose output would replace one of its inputs.
Predictor predictorFor(const PredictionJob& job, const StopToken& stop = {});

/// Streams the queries through the context, a batch at a time, and writes one row for each, in order.
PredictionSummary predictFile(const PredictionJob& job, const ReportProgress& progress = {},
                              const StopToken& stop = {});

} // namespace icd
