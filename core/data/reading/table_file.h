#pragma once

#include <optional>
#include <string>

namespace icd {

/// Where a table's bytes are: in a file, which may be gzipped, on standard input, or in memory.
struct TableFile {
    std::string name; ///< The path, "-", or what to call `bytes` in messages.
    std::optional<std::string> bytes = {};
};

} // namespace icd
