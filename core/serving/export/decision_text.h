#pragma once

#include "core/base/json.h"
#include "core/base/metrics/decision.h"
#include "core/base/note.h"

// A decision as people write it, and as a side file holds it.

namespace icd {

/// `threshold` is `CLASS=P`. `costs` is a list of `TRUE=COST` and `TRUE:PREDICTED=COST`, with commas between. For two
/// classes, a bare number in either stands for the `rarer`. Throws InputError.
Decision parseDecision(const std::optional<std::string>& threshold, const std::optional<std::string>& costs,
                       const std::vector<std::string>& classes, int rarer = -1, bool mayBeAutomatic = false);

/// Whether its P is "auto", which parseDecision takes as a half.
bool isAutomatic(const std::optional<std::string>& threshold);

/// One that says what is predicted, unless that is the likeliest class.
Notes notesOn(const Decision& decision, const std::vector<std::string>& classes);

/// Such as "the likeliest class".
std::string ruleText(const Decision& decision, const std::vector<std::string>& classes);

/// Null for a plain one.
Json decisionToJson(const Decision& decision, const std::vector<std::string>& classes);
/// Throws BadContents, or the JSON library's exception.
Decision decisionFrom(const Json& json, const std::vector<std::string>& classes);

} // namespace icd
