#pragma once

#include "core/base/rows.h"

#include <array>
#include <limits>

namespace icd {

/// A score that the rows leave undefined is NaN: all of them for no rows, and AUC for a single class.
struct Scores {
    double auc = std::numeric_limits<double>::quiet_NaN(); ///< One against the rest, averaged over the classes present.
    double f1 = auc;                                       ///< Weighted by class size.
    double accuracy = auc;
    double loss = auc;             ///< The mean of -log p(true class), in nats.
    double balancedAccuracy = auc; ///< The mean of the recalls of the classes present.
};

/// Every score, with its key in JSON.
inline constexpr std::array<std::pair<const char*, double Scores::*>, 5> scoreKeys{
    {{"auc", &Scores::auc},
     {"f1", &Scores::f1},
     {"accuracy", &Scores::accuracy},
     {"log_loss", &Scores::loss},
     {"balanced_accuracy", &Scores::balancedAccuracy}}};

struct RocPoint {
    double falsePositiveRate = 0;
    double truePositiveRate = 0;
};

// `probabilities` is [rows, classes] throughout, with one label per row.

Scores score(const Matrix& probabilities, const std::vector<int>& labels);
/// Where the `predicted` classes need not be the likeliest.
Scores score(const Matrix& probabilities, const std::vector<int>& labels, const std::vector<int>& predicted);

double logLoss(const Matrix& probabilities, const std::vector<int>& labels);

/// For each class, the share of its rows that get it. NaN for a class with none.
std::vector<double> recalls(const Eigen::MatrixXi& confusion);

/// The first of the most probable classes, for each row.
std::vector<int> predictedClasses(const Matrix& probabilities);

/// Counts, as [true class, predicted class].
Eigen::MatrixXi confusion(const Matrix& probabilities, const std::vector<int>& labels);
Eigen::MatrixXi confusion(const std::vector<int>& predicted, const std::vector<int>& labels, Eigen::Index classes);

/// From (0, 0) to (1, 1), with one point per distinct probability. Empty if either side has no rows.
std::vector<RocPoint> rocCurve(const Matrix& probabilities, const std::vector<int>& labels, int positiveClass);

} // namespace icd
