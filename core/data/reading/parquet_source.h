#pragma once

#include "core/data/interpreting/source.h"
#include "core/data/reading/byte_stream.h"

namespace icd {

std::unique_ptr<Source> openParquet(ByteStream bytes, const Dialect& dialect, Notes notes);

/// The parts that Spark and others write, in a folder or in folders such as "year=2024" within it. Null if it has none.
std::unique_ptr<Source> openParquetFolder(const std::string& folder, const Dialect& dialect);

} // namespace icd
