#pragma once

#include "core/base/note.h"

#include <nlohmann/json.hpp>

namespace icd {

using Json = nlohmann::json;

/// Indented, with keys in order. NaN is null.
std::string jsonText(const Json& json);

/// Null for anything but a JSON document of sensible depth.
Json parseJson(std::string_view text);

/// `code`, `text`, `cause`, `column`, `line`, `remedy` and `settings`.
Json toJson(const Note& note);

} // namespace icd
