#pragma once

#include "core/desktop/lessons/lesson.h"
#include "core/pipeline/run.h"

namespace icd {

/// A run, and how to look at it.
struct Replay {
    SavedRun run;
    std::shared_ptr<const Overview> overview;
    Plane plane = {};
    Region region = {};
    int step = 0; ///< The card opens on it, and has the points' cards there.
    bool slices = false;
    std::optional<NamedModel> model = {}; ///< If it is open already.
};

/// Makes it the card's exhibit.
void showReplay(Card& card, Replay replay);

/// What a lesson's file calls each of an overview's projections.
inline std::vector<std::string> projectionNames()
{
    return {"principal", "separating", "neighbours"};
}

} // namespace icd
