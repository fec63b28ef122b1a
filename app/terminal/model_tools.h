#pragma once

#include "app/terminal/options.h"
#include "core/catalogue/catalogue.h"
#include "core/distill/speed.h"

// What icd and icd-engine both do with models.

namespace icd::cli {

OptionList pretrainOptions();
void pretrainInto(const std::string& architecture, std::uint64_t seed, const Arguments& arguments);

OptionList speedCaseOptions();
SpeedCase speedCaseOf(const Arguments& arguments);
/// `name` is the model's, unless --reference-size asks for its architecture with fresh weights.
Model modelToTime(const std::string& name, const Arguments& arguments, Device device);

} // namespace icd::cli
