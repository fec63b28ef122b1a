#include "core/distill/sizing.h"

#include "core/base/stopwatch.h"
#include "core/distill/distiller.h"

namespace icd {
namespace {

/// A trial of so many points takes longer than all before it. Only the largest size gets one, and not even that if the
/// last growth gained twice its due.
constexpr int dearPoints = 500;

} // namespace

int sizeAfter(int points, int most)
{
    return 3 * points >= dearPoints ? most : std::min(most, 3 * points);
}

int choosePoints(const Model& model, const DistillProblem& problem, const DistillSettings& settings, double seconds,
                 const StopToken& stop)
{
    constexpr int trialSteps = 80;
    // Three times the points must take this share off the held-out loss, and this many nats besides.
    constexpr float worthShare = 0.015F;
    constexpr float worthNats = 0.002F;

    const int most = defaultPoints(problem.training);
    const Stopwatch watch;
    int chosen =
        std::min(most, std::max({36, 4 * problem.training.labels.strataCount(), problem.teacher->leastPoints}));
    float chosenLoss = std::numeric_limits<float>::infinity();
    for (int points = chosen; chosen < most; points = sizeAfter(points, most)) {
        DistillSettings brief = settings;
        brief.points = points;
        brief.steps = std::min(settings.steps, trialSteps);
        brief.batch = std::min(settings.batch, 512);
        brief.minutes = 0;
        brief.patience = 0;
        Distiller trial(model, problem, brief, stop);

        while (trial.schedule().phase != Phase::Finished) {
            if (watch.seconds() > seconds)
                return chosen;
            trial.step(stop);
        }
        const float heldOutLoss = trial.best().heldOutLoss.value_or(chosenLoss);
        if (!(heldOutLoss < (1 - worthShare) * chosenLoss - worthNats))
            break;
        if (sizeAfter(points, most) >= dearPoints && points > chosen &&
            heldOutLoss < (1 - 2 * worthShare) * chosenLoss - worthNats)
            return most;
        std::tie(chosen, chosenLoss) = std::pair(points, heldOutLoss);
    }
    return chosen;
}

} // namespace icd
