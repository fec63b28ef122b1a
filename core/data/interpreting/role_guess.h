#pragma once

#include "core/data/interpreting/sheet.h"

namespace icd {

/// Which column people would expect to be predicted, and after it any that are about as likely.
/// Columns in `excluded` have been given another role.
std::vector<int> likelyLabels(const Sheet& sheet, const std::map<int, Role>& excluded);

/// Why a column can teach a model nothing, such as "is constant". Empty if it can.
std::string reasonToIgnore(const Column& column);

bool isNamedAsLabel(const std::string& name);

} // namespace icd
