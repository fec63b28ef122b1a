#pragma once

#include "core/base/metrics/statistics.h"
#include "core/compare/benchmark/results.h"

namespace icd {

/// A learner against tuned XGBoost on the same splits, over the tables that both took.
struct Duel {
    double meanGain = 0; ///< In AUC or R².
    Interval gainInterval;
    int wins = 0;
    int ties = 0;
    int losses = 0;
};

/// One row of the paper's Table 1, and more.
struct Standing {
    std::string learner;
    int tables = 0;
    Scores medians;
    Scores means;
    Interval meanInterval; ///< Of the mean AUC or R².
    std::optional<Duel> duel;
};

/// One line of the paper's Figure 3.
struct Trend {
    std::string learner;
    std::vector<double> logRows;   ///< log10 of each table's training rows.
    std::vector<double> logRatios; ///< ln(AUC / default XGBoost's AUC).
    LineFit line;

    /// Its name, slope and p-value.
    std::string caption() const;
};

struct BenchmarkSummary {
    Task task = Task::Classification;
    std::vector<Standing> standings;
    std::vector<Trend> trends;
    /// Tables on which our learners average no better than chance. They count in medians and means, but not in wins,
    /// ties, losses or trends.
    std::vector<std::string> noise;
};

BenchmarkSummary summarise(const BenchmarkResults& results);

} // namespace icd
