#pragma once

#include "core/desktop/lessons/lesson.h"

namespace icd {

enum class PageRows : std::uint8_t { Included, LeftOut };

/// Unless they are asked for, a page has rows only if they are all an example's.
PageRows usualRowsOf(const Lesson& lesson, const RunInfo& open);

/// What a page of the lesson holds of anyone's data. `open` is what the reader has open.
std::string realRowsSentence(const Lesson& lesson, const RunInfo& open, PageRows rows);

} // namespace icd
