#pragma once

#include "core/data/interpreting/source.h"
#include "core/data/reading/byte_stream.h"

namespace icd {

std::unique_ptr<Source> openParquet(ByteStream bytes, const Dialect& dialect, Notes notes);

} // namespace icd
