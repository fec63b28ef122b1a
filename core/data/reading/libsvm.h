#pragma once

#include "core/data/interpreting/source.h"
#include "core/data/reading/text_stream.h"

namespace icd {

bool startsAsLibsvm(std::string_view start);

/// Lines of a label and INDEX:VALUE pairs, as LIBSVM and SVMlight read them. Only the last line settles how many
/// columns there are, so all the pairs are read at once.
std::unique_ptr<Source> openLibsvm(TextStream text, const Dialect& dialect, Notes notes, const StopToken& stop);

} // namespace icd
