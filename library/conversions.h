#pragma once

#include "core/data/encoding/encoding.h"
#include "core/data/interpreting/source.h"
#include "core/pipeline/request.h"
#include "icd/context.h"

// Between the public types and the engine's.

namespace icd {

/// It borrows the cells.
std::unique_ptr<Source> sourceOf(const v2::Columns& columns, const std::string& name);
v2::Columns publicColumns(const LabelledRows& points, const Encoding& encoding);

/// Throws InputError for a value that the command line would refuse.
ReadOptions readOptionsOf(const v2::Reading& reading);

/// `source` is a path, the name of a table in memory, or empty for a merge.
Request requestOf(const v2::Options& options, const std::string& source);

/// Without a wording, remedies name the members of the public header.
v2::Note publicNote(const Note& note, Wording wording = nullptr);
std::vector<v2::Note> publicNotes(const Notes& notes, Wording wording = nullptr);

} // namespace icd
