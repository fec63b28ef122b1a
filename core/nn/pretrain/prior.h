#pragma once

#include "core/nn/pretrain/table_dice.h"

// The families of synthetic tables, which are all that the built-in models ever train on.

namespace icd {

/// Mostly continuous columns, whose classes are clusters or come from a random network or a small forest.
SyntheticTable drawSmoothTable(Random& random, std::int64_t rows, std::int64_t columns, std::int64_t classes);

/// Like business records: flags, codes and skewed amounts, whose classes come from rules and from additive effects.
SyntheticTable drawRecordTable(Random& random, std::int64_t rows, std::int64_t columns, std::int64_t classes);

/// Like readings of instruments: correlated, heavy-tailed columns, whose distribution depends on the class.
SyntheticTable drawMeasurementTable(Random& random, std::int64_t rows, std::int64_t columns, std::int64_t classes);

/// Like the pictures that people draw: sharp, curved shapes in a few columns, with little noise.
SyntheticTable drawShapeTable(Random& random, std::int64_t rows, std::int64_t columns, std::int64_t classes);

struct TableFamily {
    const char* name;
    decltype(drawSmoothTable)* draw;
};

inline constexpr std::array<TableFamily, 3> tableFamilies{
    {{"smooth", drawSmoothTable}, {"records", drawRecordTable}, {"measurements", drawMeasurementTable}}};

} // namespace icd
