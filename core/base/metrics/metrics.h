#pragma once

#include "core/base/answers.h"
#include "core/base/metrics/scores.h"

#include <array>
#include <limits>
#include <span>
#include <string>

namespace icd {

/// AUCs, or R²s, that lie within this of each other are a tie.
inline constexpr double tieWidth = 0.005;

struct RocPoint {
    double falsePositiveRate = 0;
    double truePositiveRate = 0;
};

/// As Labels has them.
using RowWeights = std::span<const float>;

/// Each row counts by its weight.
Scores score(const Answers& answers, const Labels& labels);

// `probabilities` is [rows, classes] throughout, with one label per row.

/// Where the `predicted` classes need not be the likeliest.
ClassScores score(const Matrix& probabilities, const std::vector<int>& labels, const std::vector<int>& predicted,
                  RowWeights weights = {});

double logLoss(const Matrix& probabilities, const std::vector<int>& labels, RowWeights weights = {});

/// For each class, the share of its rows that get it. NaN for a class with none.
std::vector<double> recalls(const Eigen::MatrixXi& confusion);

/// The first of the most probable classes, for each row.
std::vector<int> predictedClasses(const Matrix& probabilities);

/// Counts, as [true class, predicted class].
Eigen::MatrixXi confusion(const Matrix& probabilities, const std::vector<int>& labels);
Eigen::MatrixXi confusion(const std::vector<int>& predicted, const std::vector<int>& labels, Eigen::Index classes);

/// From (0, 0) to (1, 1), with one point per distinct probability. Empty if either side has no rows.
std::vector<RocPoint> rocCurve(const Matrix& probabilities, const std::vector<int>& labels, int positiveClass,
                               RowWeights weights = {});

} // namespace icd
