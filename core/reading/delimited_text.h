#pragma once

#include "core/interpreting/source.h"
#include "core/reading/text_stream.h"

namespace icd {

/// CSV and its relatives, of any length. `notes` are about how the text came to be.
std::unique_ptr<Source> openDelimitedText(TextStream text, const Dialect& dialect, Notes notes = {});

} // namespace icd
