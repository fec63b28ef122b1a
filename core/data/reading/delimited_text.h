#pragma once

#include "core/data/interpreting/source.h"
#include "core/data/reading/text_stream.h"

namespace icd {

/// CSV and its relatives, of any length. `notes` are about how the text came to be.
std::unique_ptr<Source> openDelimitedText(TextStream text, const Dialect& dialect, Notes notes = {});

} // namespace icd
