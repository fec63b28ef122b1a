#pragma once

#include "core/learners/ensemble/fold.h"

namespace icd {

/// The mean targets that extremely randomised trees (Geurts, Ernst and Wehenkel, 2006) give to all the fold's rows.
/// Those go down each tree as it grows, so none is stored.
Matrix extraTreesMeans(const Fold& fold, const StopToken& stop);

} // namespace icd
