#pragma once

#include <string>

namespace icd {

/// As lower-case hexadecimal.
std::string sha256(std::string_view bytes);
/// Empty if the file cannot be read.
std::string sha256OfFile(const std::string& path);

} // namespace icd
