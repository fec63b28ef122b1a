#pragma once

#include "core/nn/model/model.h"
#include "core/serving/export/fitted_context.h"

namespace icd {

/// A table such as the parent may have been made from: rows drawn from its copula or bred from its points, with only
/// values that it shows, and with classes drawn from its `answers`.
Table syntheticTableOf(const FittedContext& parent, const PreparedContext& answers, int count, int minGroup,
                       std::uint64_t seed, const StopToken& stop);

} // namespace icd
