#pragma once

#include "core/distill/recipe.h"
#include "core/nn/model/model.h"

namespace icd {

struct SpeedCase {
    int points = 1000;
    int queries = 1024;
    int features = 20;
    int classes = 2;
    Recipe recipe = Recipe::Best;
};

/// Medians after warm-up.
struct Speed {
    double stepSeconds = 0;    ///< Forward, backward and the update, without validation.
    double predictSeconds = 0; ///< Reading the context included.
};

/// A model's, to a random case.
struct CaseOutputs {
    Matrix probabilities;
    Matrix gradient;
};

/// The largest differences between two models' answers.
struct Disagreement {
    double probabilities = 0;
    double gradient = 0; ///< Relative to the gradient's largest entry.

    bool isSlight() const { return probabilities < 1e-4 && gradient < 1e-3; }
};

/// Normally distributed features, with labels that take turns.
Context gaussianRows(int rows, int columns, int classes, std::uint64_t seed);

double stepSeconds(const Model& model, const SpeedCase& size, const StopToken& stop = {});
double predictSeconds(const Model& model, const SpeedCase& size, const StopToken& stop = {});
Speed measureSpeed(const Model& model, const SpeedCase& size, const StopToken& stop = {});

CaseOutputs outputsOfCase(const Model& model, const SpeedCase& size);
Disagreement disagreementOf(const CaseOutputs& expected, const CaseOutputs& found);

} // namespace icd
