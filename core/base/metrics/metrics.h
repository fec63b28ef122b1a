#pragma once

#include "core/base/rows.h"

#include <array>
#include <limits>
#include <span>
#include <string>

namespace icd {

/// A score that the rows leave undefined is NaN: all of them for no rows, and AUC for a single class.
struct Scores {
    double auc = std::numeric_limits<double>::quiet_NaN(); ///< One against the rest, averaged over the classes present.
    double f1 = auc;                                       ///< Weighted by class size.
    double accuracy = auc;
    double loss = auc; ///< The mean of -log p(true class), in nats, or of a standardised label's squared error.
    double balancedAccuracy = auc; ///< The mean of the recalls of the classes present.
    // A numeric label has these and the loss, in place of the others.
    double r2 = auc;
    double rmse = auc; ///< In the label's units, as is the next.
    double mae = auc;
    double coverage = auc; ///< The share of rows within their intervals.
    bool isOfNumbers = false;

    struct Key {
        const char* name; ///< In JSON.
        double Scores::* member;
    };

    /// All undefined.
    static Scores none(bool ofNumbers) { return {.isOfNumbers = ofNumbers}; }
    /// Those that are reported for this kind of label.
    std::span<const Key> keys() const;
    /// The one that learners are ranked by, and its name: AUC or R².
    double primary() const { return isOfNumbers ? r2 : auc; }
    std::string primaryName() const { return isOfNumbers ? "R²" : "AUC"; }
};

/// The columns of the answers for a numeric label, all standardised. A learner with no interval has only the first.
enum NumberAnswer : std::uint8_t { PredictedValue, LowerEnd, UpperEnd, PredictedSpread, NumberAnswers };

struct RocPoint {
    double falsePositiveRate = 0;
    double truePositiveRate = 0;
};

/// `answers` are probabilities, or for a numeric label NumberAnswers.
Scores score(const Matrix& answers, const LabelledRows& rows);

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
