#pragma once

#include "core/pipeline/onnx/graph.h"
#include "core/pipeline/onnx/tracing/recording.h"

namespace icd::onnx {

/// What is needed to write a recorded call as nodes.
struct Operands {
    const RecordedCall& call;
    std::function<Value(const at::Tensor&)> valueOf;
    /// Of the call's first result, for however many rows the model is given.
    std::function<Value()> shape;
    Value rows; ///< Any float value, to make others like it from.
};

/// One value for each of the call's results. Throws Error for an operator that no network here has needed.
std::vector<Value> nodesFor(const Operands& operands);

} // namespace icd::onnx
