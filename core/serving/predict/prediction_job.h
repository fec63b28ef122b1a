#pragma once

#include "core/base/answers.h"
#include "core/base/device_id.h"
#include "core/base/metrics/prediction_intervals.h"
#include "core/base/metrics/scores.h"
#include "core/data/interpreting/source.h"
#include "core/data/writing/table_writer.h"
#include "core/serving/export/fitted_context.h"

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

/// Throws InputError if the job's output would replace one of its inputs.
void checkPaths(const PredictionJob& job);

/// With the job's decision. Throws InputError if the job's options do not suit it.
FittedContext suitedTo(FittedContext context, const PredictionJob& job);

/// From encoded rows to the answers, whose intervals hold that share.
using AnswerRows = std::function<Answers(const Matrix& rows, double interval)>;

/// Streams the queries through `answer`, a batch at a time, and writes one row for each, in order.
PredictionSummary writePredictions(const PredictionJob& job, const FittedContext& context, const AnswerRows& answer,
                                   const ReportProgress& progress, const StopToken& stop);

/// The columns that it writes after any that are kept.
std::vector<OutputColumn> answerColumns(const Encoding& encoding);

/// Throws InputError unless they are finite.
Answers checkedAnswers(Answers answers);

} // namespace icd
