#pragma once

#include "core/base/stop_token.h"

#include <vector>

namespace icd {

using StoppableJob = std::function<void(const StopToken&)>;

/// Runs long jobs of unequal lengths on Torch's threads, each of which takes the next that is left. A job's own
/// operators then have that one thread. The jobs' tokens follow `stop`, which only the caller's thread is asked for.
void inTurns(const std::vector<StoppableJob>& jobs, const StopToken& stop);

} // namespace icd
