#pragma once

#include "core/base/answers.h"

// Our own tree and boosting as learners, with their sizes chosen on validation rows.

namespace icd {

Predict fitDecisionTree(const LabelledRows& training, const LabelledRows& validation, const StopToken& stop = {});
Predict fitBoosting(const LabelledRows& training, const LabelledRows& validation, const StopToken& stop = {});

} // namespace icd
