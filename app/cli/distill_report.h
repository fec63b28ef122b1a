#pragma once

#include "app/common/arguments.h"
#include "core/compare/baselines/comparison.h"
#include "core/compare/baselines/portability.h"
#include "core/pipeline/export/result.h"

namespace icd::cli {

/// How well an export serves other learners.
struct Service {
    Transfer transfer;
    std::vector<ServedLearner> served; ///< For portable rows.
};

/// What `icd distill` prints, as text or as JSON.
void printResult(const Run& run, const Result& made, const Service& service, const Arguments& arguments);

} // namespace icd::cli
