#pragma once

#include "core/findings/findings.h"

namespace icd {

struct RivalScore {
    std::string title;
    Scores scores; ///< On the run's test rows.
};

/// One page of HTML about the findings of a step of `run`. It holds no real row, and nothing that fewer than a group
/// share.
std::string reportOf(const Run& run, const Findings& findings, const std::vector<RivalScore>& rivals,
                     const StopToken& stop = {});

/// Such as "What predicts Survived in titanic.csv".
std::string titleOf(const Dataset& data);
/// The verdict in one sentence, with no figures.
std::string headlineOf(const Findings& findings);
/// Such as "891 rows, 7 features, 2 classes".
std::string sizeOf(const Dataset& data);
bool wasEditedBy(const History& history, int step);
/// A sentence for each change by hand that led to that step. Values are given only `withValues`.
std::vector<std::string> editsUpTo(const History& history, int step, const Encoding& encoding, bool withValues);

} // namespace icd
