#pragma once

#include "core/base/json.h"
#include "core/pipeline/run.h"

namespace icd {

/// A learner's test scores when it is trained on some rows alone, and on equally many random ones.
struct ServedLearner {
    std::string key; ///< In JSON.
    std::string title;
    Scores distilled = {};
    Scores random = {};
};

/// For a logistic or ridge regression, nearest neighbours, a random forest, an MLP and XGBoost. Each gets what a
/// recipient would give it: a column for each category, and numbers standardised by those rows. Empty if it is stopped.
std::vector<ServedLearner> measurePortability(const Run& run, const LabelledRows& rows, const StopToken& stop = {});

Json toJson(const std::vector<ServedLearner>& served);
std::string portabilitySentence(const std::vector<ServedLearner>& served);

} // namespace icd
