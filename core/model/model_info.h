#pragma once

#include <cstdint>
#include <string>

namespace icd {

struct ModelInfo {
    std::string architecture; ///< "tabpfn-v1" or "tabpfn-v2". The built-in `mini` has the first.
    int maxFeatures = 0;
    int maxClasses = 0;
    std::int64_t weights = 0;
    std::string provenance; ///< How `icd pretrain` made the weights. Empty for other files.
};

} // namespace icd
