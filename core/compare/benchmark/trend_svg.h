#pragma once

#include "core/compare/benchmark/summary.h"

namespace icd {

inline constexpr const char* trendAxisAcross = "training rows";
inline constexpr const char* trendAxisUp = "ln(AUC / default XGBoost's AUC)";

/// The paper's Figure 3. It is written as text, so that the command line needs no fonts and no widgets.
std::string trendSvg(const std::vector<Trend>& trends);

} // namespace icd
