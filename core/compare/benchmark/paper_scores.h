#pragma once

#include "core/compare/benchmark/results.h"

namespace icd {

/// In a folder of tables, this file is no table: it holds published scores to show alongside.
inline constexpr const char* paperScoresName = "paper-results.csv";

/// Reads a column `name`, and for each learner X the columns `X_auc`, `X_f1` and `X_accuracy`. They join the tables of
/// those names as "paper:X", with hyphens for underscores.
void addPaperScores(const std::string& path, BenchmarkResults& results);

} // namespace icd
