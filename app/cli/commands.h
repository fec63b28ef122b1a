#pragma once

#include "app/terminal/program.h"

namespace icd::cli {

Command distillCommand();
Command predictCommand();
Command compareCommand();
Command benchmarkCommand();
Command inspectCommand();
Command exampleCommand();
Command modelsCommand();
Command pretrainCommand();
Command speedCommand();

} // namespace icd::cli
