#pragma once

#include "core/pipeline/predict/predictor.h"

namespace icd {

/// The bytes of an ONNX file that goes from the source's own columns to what `icd predict` would say. The context's
/// model must be on the CPU.
std::string onnxModelOf(const Predictor& predictor);

} // namespace icd
