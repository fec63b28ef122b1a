#pragma once

#include "core/data/encoding/encoding.h"
#include "core/pipeline/onnx/graph.h"

namespace icd::onnx {

/// The first two are [m + 1, features], with a last row of padding.
struct EncodedInputs {
    Value rows;                  ///< As a network is to see them.
    std::optional<Value> beyond; ///< How far each cell lies past its column's edges, if it has any.
    std::vector<Value> unknown;  ///< [m + 1] for each categorical feature: whether its cell is not listed.
};

/// Adds an input for each column.
EncodedInputs encodedInputs(Graph& graph, const Encoding& encoding, const ContextParameters& parameters);

} // namespace icd::onnx
