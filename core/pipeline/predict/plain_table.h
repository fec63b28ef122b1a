#pragma once

#include "core/pipeline/predict/prediction.h"

namespace icd {

/// A job's context that is no export, but any small table with a label.
FittedContext readPlainTable(const PredictionJob& job, const StopToken& stop);

} // namespace icd
