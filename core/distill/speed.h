#pragma once

#include "core/model/model.h"

namespace icd {

struct SpeedCase {
    int points = 1000;
    int queries = 1024;
    int features = 20;
    int classes = 2;
};

/// Medians after warm-up.
struct Speed {
    double stepSeconds = 0;    ///< Forward, backward and the update, without validation.
    double predictSeconds = 0; ///< Reading the context included.
};

/// The largest differences between two models' answers to one random case.
struct Disagreement {
    double probabilities = 0;
    double gradient = 0; ///< Relative to the gradient's largest entry.
};

/// Normally distributed features, with labels that take turns.
LabelledRows gaussianRows(int rows, int columns, int classes, std::uint64_t seed);

Speed measureSpeed(const Model& model, const SpeedCase& size, const StopToken& stop = {});
Disagreement measureDisagreement(const Model& reference, const Model& other, const SpeedCase& size);

} // namespace icd
