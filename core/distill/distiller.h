#pragma once

#include "core/distill/groups/cell_bounds.h"
#include "core/distill/schedule.h"
#include "core/distill/teacher/teacher.h"
#include "core/nn/model/model.h"

namespace icd {

/// Values that are being learned, with Adam's running means of their gradient and of its square.
struct LearnedValues {
    Matrix values;
    Matrix mean;
    Matrix meanSquare;
};

struct OptimiserState {
    Schedule schedule;
    Snapshot current;
    LearnedValues points; ///< Along the curves, and not rounded as those of `current` are while annealing.
    LearnedValues labelShifts;
    LearnedValues columnWeights;
    LearnedValues readout;
    int adamUpdates = 0;
    Matrix objectiveMemory;
    CellBounds bounds; ///< Along the curves. Empty if the points have no groups, or are due for new ones.
};

/// Enough to go on exactly as if the distiller had never stopped.
struct DistillerState {
    OptimiserState now;
    std::optional<OptimiserState> beforeAnnealing; ///< Where learning goes on from, if it is given more steps.
    Snapshot origin;                               ///< Step 0, or the edit that the run goes on from.
    Snapshot bestUnrounded;
    std::optional<Snapshot> bestRounded;

    const Snapshot& best() const { return bestRounded ? *bestRounded : bestUnrounded; }
};

/// The loss turned NaN. The distiller is back at its last good step, and finished.
class Diverged : public Error {
public:
    using Error::Error;
};

/// In-context distillation (Ma, Thomas, Yu and Caterini, 2024), one step at a time.
///
/// Whatever is stopped through a StopToken, or throws, leaves the distiller at a whole step.
class Distiller {
public:
    Distiller(const Model& model, const DistillProblem& problem, const DistillSettings& settings,
              const StopToken& stop = {});
    Distiller(const Model& model, const DistillProblem& problem, const DistillSettings& settings,
              const DistillerState& state);
    Distiller(Distiller&&) noexcept;
    Distiller& operator=(Distiller&&) noexcept;
    ~Distiller();

    /// Counts time that was spent before the steps against the run's limit.
    void notePreparation(double seconds, bool wasHurried);

    /// Returns whether the step was validated, or the clock ended the run. Only those steps wait for a GPU.
    bool step(const StopToken& stop = {});

    const Schedule& schedule() const;
    /// How many steps remain, annealing included, if neither patience nor the clock ends the run first.
    int stepsLeft() const;

    /// What early stopping has kept since the last restart: the best rounded step, or until then `bestUnrounded`.
    const Snapshot& best() const;
    const Snapshot& bestUnrounded() const;

    /// These wait for a GPU. `snapshot`, like a validated step, throws Diverged if the loss has turned NaN.
    Snapshot snapshot();
    DistillerState state() const;

    void restore(const DistillerState& state);
    /// Goes on learning from any points, with a fresh optimiser. `best` is the step to beat.
    void restartFrom(const Snapshot& snapshot, const Snapshot& best);
    /// The same, but it only anneals, for so many steps. The problem need not be the one that the points come from.
    void annealFrom(const Snapshot& snapshot, int steps, const StopToken& stop = {});
    /// Takes effect from the next step. More steps or minutes reopen a run that they had ended, undoing any annealing.
    void adjust(const Adjustment& adjustment);

private:
    class Loop;
    std::unique_ptr<Loop> m_loop;
};

} // namespace icd
