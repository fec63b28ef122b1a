#pragma once

#include "core/base/labels.h"

#include "core/base/rows.h"
#include <cstdint>
#include <string>

namespace icd {

// What the widest model takes. kernel's weights set no limit, but its time and memory grow with both, and a map
// stores a class in a byte.
inline constexpr int mostFeatures = 2000;

/// The longest context that any model is given. Cost grows with its square.
inline constexpr int maxContextRows = 10'000;

/// In place of a model's name, asks for the built-in one that suits the table.
inline constexpr const char* automaticModel = "auto";
inline constexpr const char* voteModelName = "vote";

/// How an export or a saved run names its model.
struct StoredModel {
    std::string name;
    std::string sha256;
};

/// `wish` itself, unless it is `automaticModel`: then the frozen network that suits, which is mini for up to 2 features
/// and 10 classes, and otherwise kernel. A numeric label has 0 classes, and gets kernel.
inline std::string modelFor(const std::string& wish, std::int64_t features, std::int64_t classes)
{
    if (wish != automaticModel)
        return wish;
    return features <= 2 && classes > 0 && classes <= 10 ? "mini" : "kernel";
}

inline std::string modelFor(const std::string& wish, const LabelledRows& like)
{
    return modelFor(wish, like.columns(), like.labels.classCount());
}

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
