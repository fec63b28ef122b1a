#pragma once

#include "core/desktop/lessons/lesson.h"

namespace icd {

/// Adds a card to the lesson at `path`, which need not exist yet. It opens as `shown` does, on the same data, which is
/// written beside the lesson unless it is there already. Returns the name of that file, if there is one.
std::string addCardToLesson(const std::string& path, const Card& shown, const std::string& text);

} // namespace icd
