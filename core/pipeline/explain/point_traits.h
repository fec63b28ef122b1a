#pragma once

#include "core/data/encoding/encoding.h"

// What a point is, in terms of the real rows.

namespace icd {

/// A column in which a point stands out from its class.
struct Trait {
    int column = 0;
    float usual = 0; ///< The class's median, or its commonest category.
};

/// The `count` in which it differs most from the `rows` of its class, the greatest first.
std::vector<Trait> traitsOf(const LabelledRows& context, int point, const LabelledRows& rows, const Encoding& encoding,
                            std::size_t count);

/// For each point, how many of the rows of its class are nearer to it than to any other point of that class.
std::vector<int> rowsPerPoint(const Context& context, const LabelledRows& rows, const StopToken& stop = {});

} // namespace icd
