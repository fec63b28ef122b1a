#pragma once

#include "core/base/context.h"
#include "core/distill/problem.h"

#include <cstdint>
#include <string>

namespace icd {

/// The paper's method exactly, or the best that we have measured. docs/method.md says what that adds.
enum class Recipe : std::uint8_t { Paper, Best };

std::string recipeName(Recipe recipe);
/// Throws InputError for a name that is neither's.
Recipe recipeNamed(const std::string& name);

/// docs/method.md gives the reasons for the defaults.
struct DistillSettings {
    int points = 16; ///< Over all classes.
    int steps = 400; ///< At most.
    double rate = 0.01;
    std::uint64_t seed = 0;
    int batch = 128;    ///< Training rows per step.
    int patience = 200; ///< Early stopping, after this many steps with no better validation score. 0 never stops.
    double minutes = 0; ///< For all the steps. 0 is no limit.
    Recipe recipe = Recipe::Paper;
    bool isGrouped = false;   ///< Each point stays a typical member of a group of real rows.
    bool portable = false;    ///< The points are plain rows, trained through an ensemble of simple learners.
    bool randomStart = false; ///< The best recipe otherwise starts on the rows nearest to k-means centres.
    bool choosesPoints =
        false;                ///< vote grows and prunes as it runs. For other models, `points` stands in until step 1.
    bool chosePoints = false; ///< Another model's size has been chosen.
    bool forVote = false;     ///< A step then holds many updates, of a batch each.
    bool learnsAllRows = false; ///< Once these steps are done and scored, more follow on every row.
    int warmUpSteps = 0;        ///< The first ones learn the labels, and need not wait for the teacher.

    bool isBest() const { return recipe == Recipe::Best; }
    bool growsAndPrunes() const { return choosesPoints && forVote; }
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

inline constexpr double bestRecipeRate = 0.03;
/// vote's rate falls over each so many steps, at whose end it is validated.
inline constexpr int voteCycleSteps = 10;
inline constexpr int maxPortablePoints = 2000; ///< A step's cost grows with their cube.
/// Up to so many rows, a model that learnt their detail would show which they were.
inline constexpr int shortTableRows = 2000;
inline constexpr int maxSteps = 1'000'000;
inline constexpr double maxMinutes = 100'000;

/// One or two features.
bool isDrawable(const LabelledRows& training);

/// For one or two features, 8 per class, or for a numeric label 8 or 24. Otherwise a quarter of the training rows, up
/// to 1,000.
int defaultPoints(const LabelledRows& training);
/// 100, or 10 per class if that is more, but at most half of the training rows.
int defaultPortablePoints(const LabelledRows& training);
DistillSettings defaultSettings(const LabelledRows& training, int points, Recipe recipe, bool portable = false);
/// The most points that a run chooses by itself, so that each has enough rows to stand for.
int mostGroups(const DistillProblem& problem);

/// Where vote's search for a size starts: 100, or 4 per class if that is more, but at most `mostGroups`.
int defaultVotePoints(const DistillProblem& problem);
DistillSettings defaultVoteSettings(int points);
/// For vote 20, or fewer where a step would then take seconds. Other models have 1.
int updatesPerStep(const DistillSettings& settings, int columns);

/// Whether one update of vote takes a CPU longer than launching its hundred operators takes a GPU.
bool voteRepaysAGpu(const DistillSettings& settings, int columns);

/// How much of the validation rows is scored, and how often, for that to take about a tenth of a run at most.
struct ValidationPlan {
    int rows = 0;     ///< The first ones.
    int interval = 0; ///< In steps: a multiple of 10, up to 50.
};

ValidationPlan planValidation(const DistillSettings& settings, int availableRows);

/// Throws InputError for settings that cannot work.
void checkSettings(const DistillSettings& settings, const LabelledRows& training);

/// Training rows drawn with no regard to class. All of them, if there are fewer than `points`.
Context randomContext(const LabelledRows& training, int points, std::uint64_t seed, int draw = 0);

} // namespace icd
