#pragma once

#include "core/data/encoding/copula.h"
#include "core/data/encoding/encoding.h"

namespace icd {

inline constexpr std::int64_t mostSourceRows = 1'000'000'000'000;

/// An earlier export, which teaches a run what it knew of rows that are no longer at hand.
struct Parent {
    std::string name; ///< For messages.
    Encoding encoding;
    LabelledRows points;
    std::string model;
    std::string modelSha256;
    std::int64_t rows = 0; ///< How many it stands for, which is its weight.
    /// Of those, if its side file has one. Only a run's start needs it, so it is not saved.
    std::optional<Copula> copula = {};
};

} // namespace icd
