#pragma once

#include "app/terminal/program.h"
#include "core/export/prediction.h"

namespace icd::cli {

Command distillCommand();
Command predictCommand();
Command explainCommand();
Command compareCommand();
Command benchmarkCommand();
Command inspectCommand();
Command exampleCommand();
Command modelsCommand();
Command pretrainCommand();
Command speedCommand();

// What predict and explain share.
OptionList predictionOptions();
PredictionJob predictionJobOf(const Arguments& arguments);

} // namespace icd::cli
