#include "core/distill/sizing.h"

#include "core/base/stopwatch.h"
#include "core/distill/distiller.h"

namespace icd {

int choosePoints(const Model& model, const DistillTask& task, const DistillSettings& settings, const Teaching& teaching,
                 int least, double seconds, const StopToken& stop)
{
    constexpr int trialSteps = 80;
    constexpr int growth = 3;
    // Three times the points must take this share off the misfit, and this many nats besides.
    constexpr float worthShare = 0.015F;
    constexpr float worthNats = 0.002F;

    const int most = defaultPoints(task.training);
    const Stopwatch watch;
    int chosen = std::min(most, std::max({36, 4 * task.training.classes, least}));
    float chosenMisfit = std::numeric_limits<float>::infinity();
    for (int points = chosen; chosen < most; points = std::min(most, growth * points)) {
        DistillSettings brief = settings;
        brief.points = points;
        brief.steps = std::min(settings.steps, trialSteps);
        brief.batch = std::min(settings.batch, 512);
        brief.minutes = 0;
        brief.patience = 0;
        Distiller trial(model, task, brief, stop);
        trial.learnFrom(task, teaching);
        while (trial.schedule().phase != Phase::Finished) {
            if (watch.seconds() > seconds)
                return chosen;
            trial.step(stop);
        }
        const float misfit = trial.best().misfit.value_or(chosenMisfit);
        if (!(misfit < (1 - worthShare) * chosenMisfit - worthNats))
            break;
        std::tie(chosen, chosenMisfit) = std::pair(points, misfit);
    }
    return chosen;
}

} // namespace icd
