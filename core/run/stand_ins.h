#pragma once

#include "core/encoding/forebear.h"
#include "core/model/model.h"

namespace icd {

/// A table such as the forebear may have been made from: rows drawn from its outline or bred from its points, with only
/// values that it shows, and with classes drawn from its `answers`.
Table standInsFor(const Forebear& forebear, const PreparedContext& answers, int count, std::uint64_t seed,
                  const StopToken& stop);

} // namespace icd
