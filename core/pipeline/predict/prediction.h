#pragma once

#include "core/data/interpreting/read_options.h"
#include "core/pipeline/predict/predictor.h"

namespace icd {

struct PredictionJob {
    std::string context; ///< An export, or any other table.
    std::string queries;
    std::string out;
    std::string model = automaticModel; ///< Which for an export means its own.
    Device device = Device::cpu();
    ReadOptions reading = {};
    // As parseDecision takes them. Either replaces an export's own decision.
    std::optional<std::string> threshold = {};
    std::optional<std::string> costs = {};
    std::vector<std::string> keep = {};  ///< Columns of the queries to copy: names, lists of them, or "all".
    bool isStrict = false;               ///< Queries that have drifted are refused.
    std::optional<double> interval = {}; ///< The share of rows that the intervals of a numeric label are to hold.
};

struct PredictionSummary {
    std::int64_t rows = 0;
    std::int64_t scoredRows = 0; ///< Those that had a known label.
    Scores scores;
    std::string model;
    Notes attribution;
    Notes notes;
    std::vector<std::string> classes = {};
    Eigen::MatrixXi confusion = {};
    Decision decision = {};
    double interval = usualInterval;
};

/// An export, or else a plain table.
FittedContext readContext(const PredictionJob& job, const StopToken& stop = {});
/// With the job's decision. It refuses a job whose output would replace one of its inputs.
Predictor predictorFor(const PredictionJob& job, const StopToken& stop = {});

/// Streams the queries through the context, a batch at a time, and writes one row for each, in order.
PredictionSummary predictFile(const PredictionJob& job, const ReportProgress& progress = {},
                              const StopToken& stop = {});

} // namespace icd
