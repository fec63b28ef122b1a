#pragma once

#include "core/base/json.h"
#include "core/compare/baselines/learner.h"

namespace icd {

/// Learners whose scores come from the ICD paper, on its own splits, have names that start so.
inline constexpr std::string_view paperPrefix = "paper:";

struct TableResult {
    std::string name;
    std::string sha256; ///< Of the table's file.
    std::string model;
    std::string modelSha256;
    int trainingRows = 0;
    int features = 0;
    int classes = 0; ///< 0 for a numeric label.
    int points = 0;
    /// Empty for a learner that could not take the table.
    std::map<std::string, std::optional<LearnerResult>> learners = {};
    bool guardsAgainstLeaks = false; ///< Equal rows stayed in one part. Later learners must share the split.
    int splitVersion = 1; ///< 2 where 1.1.0 would split otherwise: repeats, groups, ranges, or an order unasked.

    Task task() const { return classes == 0 ? Task::Regression : Task::Classification; }
    /// Null if it has none.
    const LearnerResult* resultOf(const std::string& learner) const;
};

struct BenchmarkResults {
    std::string settings; ///< The options that decide the scores, as they were typed.
    std::vector<TableResult> tables = {};

    /// Regression if any table has a numeric label.
    Task task() const;
    /// The tables of classes, and then those of numbers, as far as there are any. A summary is of one such part.
    std::vector<BenchmarkResults> byTask() const;
    /// Those with a score on any table: ours in their usual order, and then the paper's.
    std::vector<std::string> learnerNames() const;
};

std::string resultsText(const BenchmarkResults& results);

/// Throws InputError for a file that is damaged, foreign or from a newer version.
BenchmarkResults readResults(const std::string& path);

/// Its scores, and `seconds`.
Json toJson(const LearnerResult& result);

} // namespace icd
