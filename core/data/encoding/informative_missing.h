#pragma once

#include "core/data/encoding/encoding.h"
#include "core/data/encoding/split.h"

namespace icd {

/// A missing number is usually read as the mean. Where the validation rows show that being missing tells something
/// about the class, it gets a level of its own instead, just outside the column's range. The points can then be blank
/// there too. Only for features that have levels.
void setInformativeMissingApart(Encoding& encoding, const Table& table, const Split& split, const MinGroup& group,
                                Notes& notes);

} // namespace icd
