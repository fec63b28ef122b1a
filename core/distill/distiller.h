#pragma once

#include "core/distill/recipe.h"
#include "core/distill/snapshot.h"
#include "core/model/model.h"

namespace icd {

/// The values that a categorical column can take: `first`, `first + spacing` and so on.
struct CategoryGrid {
    int column = 0;
    int count = 0;
    float first = 0;
    float spacing = 1;
};

/// All that a distiller sees. There is no place for test rows, so they can influence nothing.
struct DistillTask {
    const LabelledRows& training;
    const LabelledRows& validation;
    std::vector<CategoryGrid> categories = {};
};

/// Where a run stands. Steps count on through both phases.
struct Schedule {
    Phase phase = Phase::Learning;
    int step = 0;
    int firstStep = 0;     ///< Of this phase, or since the last restart.
    int lastStep = 0;      ///< At which this phase ends, unless it stops early.
    int settlingSteps = 0; ///< How many of `step` were spent settling.
};

struct OptimiserState {
    Schedule schedule;
    Snapshot current;
    Matrix freePoints; ///< The optimiser's own values, which `current` rounds while settling.
    Matrix adamMean;
    Matrix adamMeanSquare;
    int adamUpdates = 0;
};

/// Enough to go on exactly as if the distiller had never stopped.
struct DistillerState {
    OptimiserState now;
    std::optional<OptimiserState> beforeSettling; ///< Where learning goes on from, if it is given more steps.
    Snapshot bestUnrounded;
    std::optional<Snapshot> bestSettled;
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
    Distiller(const Model& model, const DistillTask& task, const DistillSettings& settings, const StopToken& stop = {});
    Distiller(const Model& model, const DistillTask& task, const DistillSettings& settings,
              const DistillerState& state);
    Distiller(Distiller&&) noexcept;
    Distiller& operator=(Distiller&&) noexcept;
    ~Distiller();

    /// Returns whether the step was validated. Only those steps wait for a GPU.
    bool step(const StopToken& stop = {});

    const Schedule& schedule() const;
    /// How many steps remain, settling included, if the run does not stop early.
    int stepsLeft() const;
    /// The result so far: the best settled step if there is one, and otherwise `bestUnrounded`.
    const Snapshot& best() const;
    const Snapshot& bestUnrounded() const;

    /// These wait for a GPU. `snapshot`, like a validated step, throws Diverged if the loss has turned NaN.
    Snapshot snapshot();
    DistillerState state() const;

    void restore(const DistillerState& state);
    /// Goes on learning from any points, with a fresh optimiser. `best` is the step to beat.
    void restartFrom(const Snapshot& snapshot, const Snapshot& best);
    /// Takes effect from the next step. More steps reopen a run that had used all of its own, undoing any settling.
    void adjust(double rate, int steps);

private:
    class Loop;
    std::unique_ptr<Loop> m_loop;
};

} // namespace icd
