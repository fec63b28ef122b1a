#pragma once

#include "core/data/encoding/encoding.h"
#include "core/pipeline/onnx/graph.h"

namespace icd::onnx {

/// Adds an input for each feature, and returns the rows [m, features] that a network is to see.
Value encodedInputs(Graph& graph, const Encoding& encoding, const std::vector<ColumnCurve>& curves);

} // namespace icd::onnx
