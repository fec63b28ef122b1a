#pragma once

#include "core/base/answers.h"

// Our own tree and boosting as learners, with their sizes chosen on validation rows.

namespace icd {

Classifier fitDecisionTree(const LabelledRows& training, const LabelledRows& validation, const StopToken& stop = {});
Classifier fitBoosting(const LabelledRows& training, const LabelledRows& validation, const StopToken& stop = {});

} // namespace icd
