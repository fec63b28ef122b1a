#pragma once

#include "core/data/encoding/encoding.h"

namespace icd {

/// What became of an export's rows in a spreadsheet.
struct Resaving {
    Context points;
    int rounded = 0;   ///< Rows whose digits were restored.
    int unmatched = 0; ///< Rows that are new or changed, and so have their plain labels.
};

/// Finds each row of `now` among those that were `written`, if need be as a rounding of it, and gives it back its
/// learned label and its place. Where many rows were rounded they also get their digits back; a few are taken to be
/// edits.
Resaving matchToWritten(const LabelledRows& now, const Context& written, const Encoding& encoding);

} // namespace icd
