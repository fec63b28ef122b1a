#pragma once

#include "core/distill/recipe.h"
#include "core/distill/snapshot.h"

namespace icd {

/// Where a run stands. Steps count on through both phases.
struct Schedule {
    Phase phase = Phase::Learning;
    int step = 0;
    int firstStep = 0;           ///< Of this phase, or since the last restart.
    int lastStep = 0;            ///< At most. While the best recipe learns, this includes its annealing.
    int annealingSteps = 0;      ///< How many of `step` were spent annealing.
    double seconds = 0;          ///< Spent on steps since the last restart.
    bool hurried = false;        ///< The clock has shortened a phase, so another computer would end elsewhere.
    double preparingSeconds = 0; ///< Spent on the teacher and on choosing a size, which leaves less for the steps.
    int gainStep = 0;            ///< The last step at which the held-out loss fell clearly,
    float gainLoss = std::numeric_limits<float>::infinity(); ///< and to what.
    bool onlyAnneals = false;                                ///< Then that has all the time. No such run is saved.
    int duePoints = 0; ///< The size that vote has been trying since `gainStep`, once it has left its first.
};

/// Shares a run's steps and minutes out between learning and annealing.
struct Timetable {
    DistillSettings settings;
    bool hasCategories = false;

    Schedule startingAt(int step) const;
    /// One step on, which took `seconds`.
    Schedule after(Schedule schedule, double seconds) const;
    /// Whether the phase has used up its steps or its time.
    bool endsPhase(const Schedule& schedule) const;
    /// The phase that follows if learning ends here. It has no steps if none does. Under the best recipe it has as many
    /// as are `wanted`, or else half as many again as learning had, if the limit allows.
    Schedule annealingAfter(Schedule learning, std::optional<int> wanted = {}) const;
    /// How far through annealing the next step is, from 0 to 1: by steps, or by the clock if that is further.
    double annealingShare(const Schedule& schedule) const;
    int stepsLeft(const Schedule& schedule) const;
    /// Until the time limit. Infinite if there is none.
    double secondsLeft(const Schedule& schedule) const;

private:
    bool anneals() const { return hasCategories || settings.isBest(); }
    double secondsForSteps(const Schedule& schedule) const;
    /// How much of the phase's time is used: 1 at its end, and 0 with no limit.
    double timeShare(const Schedule& schedule) const;
};

} // namespace icd
