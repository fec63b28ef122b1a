#pragma once

#include "core/data/reading/layout.h"
#include "core/data/reading/separator_guess.h"

namespace icd {

/// The layout of a file that Orange wrote, whose header declares each column's type and role: on two more lines, or in
/// a prefix such as "cD#". Empty for any other file.
std::optional<Layout> findOrangeLayout(const std::string& name, const Sample& sample);

} // namespace icd
