#pragma once

#include "core/nn/tensors/tensors.h"

#include <ATen/core/ivalue.h>

namespace icd::onnx {

/// One of Torch's operators, as it was called. It keeps its tensors alive, so each is known by its address.
struct RecordedCall {
    std::string name; ///< Without "aten::".
    std::vector<c10::IValue> arguments;
    Tensors results = {};
};

/// The operators that `work` itself calls on this thread, and not those that they call in turn.
std::vector<RecordedCall> recordCalls(const std::function<void()>& work);

/// Those in a value that is a tensor or a list of them.
Tensors tensorsIn(const c10::IValue& value);

} // namespace icd::onnx
