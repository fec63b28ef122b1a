#pragma once

#include "core/data/interpreting/source.h"
#include "core/data/reading/text_stream.h"

namespace icd {

bool startsAsArff(std::string_view start);

/// Weka's and OpenML's format, dense or sparse.
std::unique_ptr<Source> openArff(TextStream text, const Dialect& dialect, Notes notes);

} // namespace icd
