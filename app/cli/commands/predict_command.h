#pragma once

#include "app/common/arguments.h"
#include "core/serving/predict/prediction_job.h"

namespace icd::cli {

/// What predict and explain share.
PredictionJob predictionJobOf(const Arguments& arguments, Device device);

using PredictFile = std::function<PredictionSummary(const PredictionJob&, const ReportProgress&, const StopToken&)>;
void predictAndReport(const PredictionJob& job, const PredictFile& predictFile, const Arguments& arguments);

/// Does all of `icd predict` if the context is an export of vote, which needs no LibTorch.
bool predictIfVote(const Arguments& arguments);

} // namespace icd::cli
