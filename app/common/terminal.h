#pragma once

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/metrics/uncertainty.h"

// What the programs print, but for their progress.

namespace icd::cli {

/// Prints `error`, and returns the exit status for it. With `asJson` it also becomes the result, if there is none yet.
int reportFailure(const std::exception& error, bool asJson = false);

/// From now on, nothing shows of what is written to `remarks` or `summary`.
void beQuiet();
/// Standard error, for progress and notes.
std::ostream& remarks();
/// Standard output, for what a command says of the file that it wrote. Standard error, if that file is "-".
std::ostream& summary(const std::string& written);

void printNotes(const Notes& notes);
void printJson(const Json& result);
/// With `notes` as sentences, and as values in `note_details`.
void printJson(Json result, const Notes& notes);

/// One row of a table whose first row is `scoresHeading`.
std::string scoresRow(const std::string& name, const Scores& scores, const std::string& lastColumn = {});
std::string scoresHeading(Task task, const std::string& lastColumn = {});
std::string intervalRows(const ScoreIntervals& intervals);
std::string recallLine(const Eigen::MatrixXi& confusion, const std::vector<std::string>& classes);

} // namespace icd::cli
