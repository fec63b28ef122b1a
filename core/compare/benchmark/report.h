#pragma once

#include "core/compare/benchmark/summary.h"

// A benchmark's results as people read them, in a file or in the window.

namespace icd {

/// Rows of cells, of which the first holds the headings.
using TextGrid = std::vector<std::vector<std::string>>;

TextGrid standingsGrid(const BenchmarkSummary& summary);
/// Each learner's AUC or R² on each table.
TextGrid tablesGrid(const BenchmarkResults& results);
/// How to read the standings.
std::string standingsNote(const BenchmarkSummary& summary);

std::string summaryMarkdown(const BenchmarkResults& results, const BenchmarkSummary& summary);
/// Of each task in turn.
std::string summaryMarkdown(const BenchmarkResults& results);
/// One line for each table and learner, with every digit.
std::string scoresCsv(const BenchmarkResults& results);

} // namespace icd
