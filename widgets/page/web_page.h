#pragma once

#include "core/desktop/lessons/lesson.h"
#include <QString>

namespace icd {

enum class PageRows : std::uint8_t { Included, LeftOut };

/// Unless they are asked for, a page has rows only if they are all an example's.
PageRows usualRowsOf(const Lesson& lesson, const RunInfo& open);

/// What a page of the lesson holds of anyone's data. `open` is what the reader has open.
std::string realRowsSentence(const Lesson& lesson, const RunInfo& open, PageRows rows);

/// Computes every card under every setting of its dials, and returns HTML that replays them. For the worker thread.
std::string webPageOf(const LessonPtr& lesson, const std::shared_ptr<const RunInfo>& open, PageRows rows,
                      const ReportProgress& progress, const StopToken& stop);

/// HTML in which vote distils for real, with a recording of mini on the double moons. For the worker thread.
std::string playgroundPage(const ReportProgress& progress, const StopToken& stop);

/// What every page runs.
QString pageScript();

} // namespace icd
