#pragma once

#include "core/nn/model/model.h"
#include "core/pipeline/onnx/graph.h"

namespace icd::onnx {

/// From `rows` [m, columns], along the context's curves, to their probabilities [m, classes].
///
/// No network is written a second time: its plain form is run, and each operator that depends on the queries becomes
/// nodes. All the rest, the context's memory included, becomes constants.
Value answersOf(const Value& rows, const PreparedContext& context, int columns);

} // namespace icd::onnx
