#pragma once

#include "core/findings/diagram.h"
#include "core/findings/finding_table.h"

namespace icd {

// The report's parts as markup. All of them take plain text, and keep it text.

std::string escapedHtml(std::string_view text);
/// An element such as "p", or "p class=key".
std::string htmlElement(std::string_view tag, std::string_view text);
/// Only the `rows` that are listed, and the first so many columns.
std::string htmlTable(const FindingTable& table, const std::vector<int>& rows, int mostColumns = 99);
/// Names beside their values.
std::string htmlList(const std::vector<std::pair<std::string, std::string>>& entries);
std::string svgOf(const Diagram& diagram);
/// A whole document, which asks the network for nothing and runs no script.
std::string htmlPage(std::string_view title, const std::string& body);

} // namespace icd
