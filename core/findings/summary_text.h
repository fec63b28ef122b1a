#pragma once

#include "core/findings/findings.h"

// The sentences about a run that the window and the report share.

namespace icd {

/// Such as "What predicts Survived in titanic.csv".
std::string titleOf(const Dataset& data);
/// The verdict in one sentence, with no figures.
std::string headlineOf(const Findings& findings);
/// Such as "891 rows, 7 features, 2 classes".
std::string sizeOf(const Dataset& data);
/// A sentence for each change by hand that led to that step. Values are given only `withValues`.
std::vector<std::string> editsUpTo(const History& history, int step, const Encoding& encoding, bool withValues);

std::string withoutFolders(const std::string& path);

} // namespace icd
