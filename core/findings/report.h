#pragma once

#include "core/findings/findings.h"

namespace icd {

struct RivalScore {
    std::string title;
    Scores scores; ///< On the run's test rows.
};

/// One page of HTML about the findings of a step of `run`. It holds no real row, and nothing that fewer than a group
/// share.
std::string reportOf(const Run& run, const Findings& findings, const std::vector<RivalScore>& rivals,
                     const StopToken& stop = {});

} // namespace icd
