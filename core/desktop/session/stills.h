#pragma once

#include "core/desktop/session/workbench.h"

namespace icd {

/// The paper's 0, 100, 200 and 400, or the same proportions of a shorter run.
std::vector<int> stripSteps(const History& history);

/// Up to 60 steps from the first to `lastStep`, closer together early on, when the points move most.
std::vector<int> animationSteps(const History& history, int lastStep);

/// The points at a step, with their scores and a map of the view.
Pane stillOf(const Run& run, const Overview& overview, const ViewRequest& view, int step, const MapDetail& detail,
             const StopToken& stop);

/// Such as "AUC 0.981, accuracy 0.940".
std::string scoresPhrase(const Scores& scores);

/// The workbench's frame as it would be at each of `steps`, with a map of the view.
std::vector<Frame> makeStills(const Workbench& bench, const ViewRequest& view, const std::vector<int>& steps,
                              const MapDetail& detail, const ReportProgress& progress = {}, const StopToken& stop = {});

} // namespace icd
