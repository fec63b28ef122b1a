#pragma once

#include "core/base/labels.h"

#include <cstdint>
#include <string>

namespace icd {

// What the widest model takes. kernel's weights set no limit, but its time and memory grow with both, and a map
// stores a class in a byte.
inline constexpr int mostFeatures = 2000;

struct ModelInfo {
    std::string architecture; ///< "tabpfn-v1", as `mini` has, "tabpfn-v2", "kernel" or "vote".
    int maxFeatures = 0;
    int maxClasses = 0;
    std::int64_t weights = 0;
    std::string provenance; ///< How `icd pretrain` made the weights. Empty for other files.

    /// A caller's function. It gets plain rows, as its own package would make them of an export.
    bool isForeign() const { return architecture == "foreign"; }
    /// The one model with no weights of its own: all that it knows is in its context.
    bool isVote() const { return architecture == "vote"; }
};

} // namespace icd
