#pragma once

#include <optional>
#include <set>
#include <string>

// What the words in a table's cells mean.

namespace icd {

/// Missing in any column: "", "NA", "?", "#N/A" and the like.
const std::set<std::string_view>& missingMarkers();
bool isMissingMarker(std::string_view text);

/// Missing among numbers, but possibly a category among words: also "none", "-", "unknown" and infinities.
bool isMissingAmongNumbers(std::string_view text);

/// For true and false, yes and no, their initials, and 1 and 0, in any letter case.
std::optional<bool> truthOf(std::string_view text);

/// With composed accents, plain line ends, and no Unicode space around it.
std::string tidied(std::string_view text);

/// Equal for texts that differ only by letter case, spacing or the form of their characters.
std::string foldedKey(std::string_view text);

/// Version 1.0.0 left single quotes in its names and categories, and its exports still have them.
std::string_view withoutApostrophes(std::string_view text);

/// Puts an apostrophe before what a spreadsheet would run as a formula. `unguarded` undoes it exactly.
std::string guarded(std::string_view text);
std::string_view unguarded(std::string_view text);

} // namespace icd
