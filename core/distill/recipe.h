#pragma once

#include "core/base/rows.h"

#include <cstdint>
#include <string>

namespace icd {

/// What a recipe adds to the paper's. Users choose all or nothing; the ablation leaves one out at a time.
struct Recipe {
    bool realShares = false; ///< Points go to the classes by their sizes, and offsets make up the difference.
    bool anneals = false;    ///< Every run settles, at a falling rate, and within its steps.
    bool quickAdam = false;  ///< Adam forgets sooner.
    bool seeksHardRows = false;
    // These three need a network with tunable heads.
    bool evensColumns = false;
    bool learnsLabels = false;
    bool weighsColumns = false;
    // Runs that were saved by 1.0.0 have none of these.
    bool taught = false;             ///< The points learn a teacher's answers, at mixup rows too.
    bool startsAtCentres = false;    ///< On the rows nearest to each class's k-means centres.
    bool relocates = false;          ///< Now and then, a useless point moves to where the errors are.
    bool realCells = false;          ///< Every cell settles on a value that its column has.
    bool keepsClasses = false;       ///< A learned label always votes most for its point's own class.
    bool guardsAgainstLeaks = false; ///< Repeated rows stay in one part, and rare categories are cross-fitted.
    /// Not part of the best one: the points are plain rows, trained through an ensemble of simple learners.
    bool portable = false;

    static constexpr Recipe paper() { return {}; }
    static constexpr Recipe best()
    {
        return {true, true, true, true, true, true, true, true, true, true, true, true, true};
    }

    /// Throws InputError for a name that is neither's.
    static Recipe named(const std::string& name);

    std::string name() const { return *this == paper() ? "paper" : "best"; }
    bool operator==(const Recipe&) const = default;
};

/// docs/method.md gives the reasons for the defaults.
struct DistillSettings {
    int points = 16; ///< Over all classes.
    int steps = 400; ///< At most.
    double rate = 0.01;
    std::uint64_t seed = 0;
    int batch = 128;    ///< Training rows per step.
    int patience = 200; ///< Stop after this many steps with no better validation score. 0 never stops.
    double minutes = 0; ///< For all the steps. 0 is no limit.
    Recipe recipe = Recipe::paper();
    bool realistic = false;     ///< Points stay close to the real rows that they start on.
    bool choosesPoints = false; ///< `points` stands in until the first step, before which the run tries several sizes.
    bool chosePoints = false;   ///< It has done so.

    bool operator==(const DistillSettings&) const = default;
};

/// The settings that can change in the middle of a run.
struct Adjustment {
    double rate = 0;
    int steps = 0;
    double minutes = 0;

    DistillSettings appliedTo(DistillSettings settings) const
    {
        settings.rate = rate;
        settings.steps = steps;
        settings.minutes = minutes;
        return settings;
    }
};

inline constexpr int maxPortablePoints = 2000; ///< A step's cost grows with their cube.
inline constexpr int maxSteps = 1'000'000;
inline constexpr double maxMinutes = 100'000;

/// One or two features.
bool isDrawable(const LabelledRows& training);

/// For one or two features, 8 per class, or for a numeric label 8 or 24. Otherwise a quarter of the training rows, up
/// to 1,000.
int defaultPoints(const LabelledRows& training);
/// 100, or 10 per class if that is more, but at most half of the training rows.
int defaultPortablePoints(const LabelledRows& training);
DistillSettings defaultSettings(const LabelledRows& training, int points, const Recipe& recipe);

/// How much of the validation rows is scored, and how often, for that to take about a tenth of a run at most.
struct ValidationPlan {
    int rows = 0;     ///< The first ones.
    int interval = 0; ///< In steps: a multiple of 10, up to 50.
};

ValidationPlan planValidation(const DistillSettings& settings, int availableRows);

/// Throws InputError for settings that cannot work.
void checkSettings(const DistillSettings& settings, const LabelledRows& training);

/// Training rows drawn with no regard to class. All of them, if there are fewer than `points`.
LabelledRows randomContext(const LabelledRows& training, int points, std::uint64_t seed, int draw = 0);

} // namespace icd
