#pragma once

#include "app/cli/commands/commands.h"
#include "app/common/computing.h"
#include "core/pipeline/predict/prediction.h"

// What each command does.

namespace icd::cli {

void distill(const Arguments& arguments);
void merge(const Arguments& arguments);
void convert(const Arguments& arguments);
void predict(const Arguments& arguments);
void explain(const Arguments& arguments);
void compareLearners(const Arguments& arguments);
void benchmark(const Arguments& arguments);
void inspect(const Arguments& arguments);
void writeExample(const Arguments& arguments);
void models(const Arguments& arguments);
void train(const Arguments& arguments);
void scoreOnPrior(const Arguments& arguments);
void showDevices(const Arguments& arguments);
void timeModel(const Arguments& arguments);
void checkCuda(const Arguments& arguments);

} // namespace icd::cli
