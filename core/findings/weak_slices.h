#pragma once

#include "core/findings/slices.h"

namespace icd {

/// The slices in which held-out rows show, beyond chance, that the export is much less use than elsewhere. The worst
/// come first. docs/explaining.md gives the method.
std::vector<Slice> weakSlicesOf(const Findings& findings, const Decision& decision, const StopToken& stop = {});
/// What to say if there are none.
std::string noWeakSliceText(const Findings& findings);

} // namespace icd
