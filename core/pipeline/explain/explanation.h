#pragma once

#include "core/pipeline/predict/prediction.h"

namespace icd {

struct ExplanationSummary {
    std::int64_t rows = 0;
    std::vector<std::pair<std::string, double>> importance; ///< Of each feature, the greatest first.
    std::string model;
    Notes attribution;
    Notes notes;
};

/// Writes each query's prediction, with every feature's effect on its probability, or on its number.
ExplanationSummary explainFile(const PredictionJob& job, const ReportProgress& progress = {},
                               const StopToken& stop = {});

} // namespace icd
