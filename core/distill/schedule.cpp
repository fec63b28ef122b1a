#include "core/distill/schedule.h"

namespace icd {
namespace {

/// The best recipe learns for two fifths of its steps or minutes, and anneals for the rest.
constexpr int learningFifths = 2;

int paperAnnealingSteps(int learningSteps)
{
    return std::clamp(learningSteps, 20, 600);
}

double stepShare(const Schedule& schedule, int step)
{
    return static_cast<double>(step - schedule.firstStep) / (schedule.lastStep - schedule.firstStep);
}

} // namespace

Schedule Timetable::startingAt(int step) const
{
    const int lastStep = step < settings.steps ? settings.steps : step + settings.steps;
    return {lastStep > step ? Phase::Learning : Phase::Finished, step, step, lastStep};
}

Schedule Timetable::after(Schedule schedule, double seconds) const
{
    const bool isAnnealing = schedule.phase == Phase::Annealing;
    if (isAnnealing && timeShare(schedule) > stepShare(schedule, schedule.step + 1))
        schedule.hurried = true;
    ++schedule.step;
    schedule.annealingSteps += isAnnealing ? 1 : 0;
    schedule.seconds += seconds;
    if (timeShare(schedule) >= 1 && schedule.step < schedule.lastStep)
        schedule.hurried = true;
    return schedule;
}

bool Timetable::endsPhase(const Schedule& schedule) const
{
    const std::int64_t fifths = schedule.phase == Phase::Learning && settings.isBest() ? learningFifths : 5;
    return std::int64_t{5} * (schedule.step - schedule.firstStep) >=
               fifths * (schedule.lastStep - schedule.firstStep) ||
           timeShare(schedule) >= 1;
}

Schedule Timetable::annealingAfter(Schedule learning, std::optional<int> wanted) const
{
    const std::int64_t learned = learning.step - learning.firstStep;
    if (settings.isBest())
        learning.lastStep = static_cast<int>(std::clamp<std::int64_t>(
            learning.lastStep, learning.step,
            wanted ? learning.step + *wanted : learning.firstStep + (5 * learned + 1) / learningFifths));
    else
        learning.lastStep = learning.step + (anneals() ? paperAnnealingSteps(learning.step) : 0);
    learning.phase = Phase::Annealing;
    learning.firstStep = learning.step;
    return learning;
}

double Timetable::annealingShare(const Schedule& schedule) const
{
    return std::min(1.0, std::max(stepShare(schedule, schedule.step + 1), timeShare(schedule)));
}

int Timetable::stepsLeft(const Schedule& schedule) const
{
    if (schedule.phase == Phase::Finished)
        return 0;
    const bool annealsBeyond = schedule.phase == Phase::Learning && anneals() && !settings.isBest();
    return schedule.lastStep - schedule.step + (annealsBeyond ? paperAnnealingSteps(schedule.lastStep) : 0);
}

double Timetable::secondsLeft(const Schedule& schedule) const
{
    return settings.minutes == 0 ? std::numeric_limits<double>::infinity()
                                 : secondsForSteps(schedule) - schedule.seconds;
}

double Timetable::secondsForSteps(const Schedule& schedule) const
{
    // The rest is for scoring, and for learning from every row.
    const double own = 60 * settings.minutes * (settings.learnsAllRows ? 0.5 : settings.isBest() ? 0.9 : 1);
    return std::max(own - schedule.preparingSeconds, own / 10);
}

double Timetable::timeShare(const Schedule& schedule) const
{
    if (settings.minutes == 0)
        return 0;
    const double used = schedule.seconds / secondsForSteps(schedule);
    double forLearning = anneals() ? 0.5 : 1;
    if (settings.isBest())
        forLearning = learningFifths / 5.0;
    if (schedule.onlyAnneals)
        forLearning = 0;
    return schedule.phase == Phase::Annealing ? (used - forLearning) / (1 - forLearning) : used / forLearning;
}

} // namespace icd
