#pragma once

#include "widgets/page/page_rows.h"
#include <QString>

namespace icd {

/// Computes every card under every setting of its dials, and returns HTML that replays them. For the worker thread.
std::string webPageOf(const LessonPtr& lesson, const std::shared_ptr<const RunInfo>& open, PageRows rows,
                      const ReportProgress& progress, const StopToken& stop);

/// HTML in which vote distils for real, with a recording of mini on the double moons. For the worker thread.
std::string playgroundPage(const ReportProgress& progress, const StopToken& stop);

/// What every page runs.
QString pageScript();

} // namespace icd
