#pragma once

#include "core/data/interpreting/sheet.h"
#include "core/pipeline/predict/prediction.h"

namespace icd {

/// How the first of a job's queries would be read.
struct QueryPreview {
    std::shared_ptr<const Sheet> sheet = std::make_shared<const Sheet>(); ///< With its cells as they were written.
    std::vector<std::string> sheets = {};
    std::vector<std::string> identifiers = {}; ///< The columns that tell the rows apart, and are worth keeping.
    Notes notes = {};
    std::optional<Note> problem = {}; ///< Why the job would be refused.
};

/// Opens no model, so any thread may call it.
QueryPreview previewQueries(const PredictionJob& job, const StopToken& stop = {});

} // namespace icd
