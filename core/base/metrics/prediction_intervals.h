#pragma once

#include "core/base/context_parameters.h"
#include "core/base/metrics/metrics.h"
#include "core/base/note.h"

// Split conformal intervals. The network predicts a number and a spread, and held-out rows say how many spreads away
// the truth tends to lie on either side.

namespace icd {

inline constexpr double usualInterval = 0.9;

/// Throws InputError unless it is a share that an interval can hold.
double checkedInterval(double share);

/// Rising, and evenly spaced in probability: of k, the ith has i / (k + 1) of the errors below it.
std::vector<float> errorQuantilesOf(const Answers& answers, const Labels& labels);

/// The same, smoothed so that each comes from `count` of them, and none is one row's error.
std::vector<float> pooledQuantiles(const std::vector<float>& quantiles, int count);

/// The ends of the interval that holds `share` of the errors, in spreads. With no quantiles they are taken as logistic.
std::pair<float, float> reachOf(const std::vector<float>& quantiles, double share);

/// A note if such an interval would reach past the outer quantiles, where its share is a guess.
Notes notesOnInterval(const std::vector<float>& quantiles, double share);

/// Scores a context's answers to validation rows, and for a numeric label fits its intervals to them. Their coverage
/// there is left undefined, since it could not be wrong.
Scores scoreAndFitIntervals(const Answers& answers, const Labels& labels, ContextParameters& parameters);

} // namespace icd
