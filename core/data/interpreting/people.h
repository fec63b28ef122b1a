#pragma once

#include "core/data/table/table.h"

namespace icd {

/// Whether texts are people's names or say how to reach them, by the column's name or by how they are written.
bool namesPeople(const Column& column);

/// The column that tells whose each row is, where some people have several. -1 if there is none.
int subjectColumnOf(const Table& table);

} // namespace icd
