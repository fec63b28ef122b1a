#pragma once

#include <istream>
#include <string>

// Telling a saved run or an attempt from a table, which needs no Torch.

namespace icd {

inline constexpr const char* runFileSuffix = ".icdrun";
inline constexpr const char* attemptFileSuffix = ".icdattempt";
inline constexpr std::string_view runMagic("ICDRUN\n\0", 8);

/// Reads past the magic.
bool startsAsARun(std::istream& file);
/// By its suffix or its first bytes.
bool isRunFile(const std::string& path);

} // namespace icd
