#pragma once

#include <span>
#include <string_view>

namespace icd {

struct BuiltInFile {
    std::string_view path; ///< Within resources/.
    std::string_view bytes;
};

/// Every weight file that has ever been released. cmake/embed.cmake writes the definition.
std::span<const BuiltInFile> builtInFiles();

} // namespace icd
