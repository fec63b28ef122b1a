#pragma once

#include "core/pipeline/onnx/graph.h"
#include "core/serving/predict/vote_formula.h"

namespace icd::onnx {

/// From rows [m, F] along the curves to probabilities, or to a number and its interval before any link. It holds the
/// points and not their keys, which are eight times as many numbers.
Value answersOf(const Value& rows, const VoteFormula& formula);

} // namespace icd::onnx
