#pragma once

#include "core/data/encoding/encoding.h"
#include "core/pipeline/onnx/graph.h"

namespace icd::onnx {

/// From the texts of a date or time column to days, with NaN wherever it `isGap`. Any other text that is not written in
/// digits, as ISO 8601 or in the order of the source, makes the runtime fail with a message that names the column.
Value daysOf(const Value& texts, const std::string& name, const Value& isMissing, const FeatureEncoding& feature);

/// As the function of that name in date_parts.h.
Value partOf(const Value& days, DatePart part);

} // namespace icd::onnx
