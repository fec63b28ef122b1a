#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace icd {

/// HTML that holds none of its author's own tags. The window and the web page each set its formulas and pictures.
using Prose = std::string;
/// A picture's bytes, by the name that prose has for it.
using Pictures = std::map<std::string, std::string>;

Prose proseOf(const std::string& markdown);
Prose plainProse(const std::string& text);

using SetFormula = std::function<std::string(const std::string& latex, bool standsAlone)>;
using SetPicture = std::function<std::string(const std::string& name, const std::string& description)>;
/// With the HTML that those two give in the places of its formulas and pictures.
std::string finishedHtml(const Prose& prose, const SetFormula& formula, const SetPicture& picture);

/// Such as "image/png".
std::string mediaTypeOf(const std::string& picture);

std::vector<std::string> linksIn(const Prose& prose);

} // namespace icd
