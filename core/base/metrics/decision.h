#pragma once

#include "core/base/matrix.h"

#include "core/base/labels.h"
#include <vector>

namespace icd {

/// How probabilities become a class. As it starts, it takes the likeliest.
struct Decision {
    static constexpr double mostCost = 1e9;

    int thresholdClass = -1; ///< If any: it is chosen from `threshold` on, and otherwise the likeliest of the rest.
    double threshold = 0.5;
    /// [true class, predicted class], or empty. With no threshold, the class of least expected cost is chosen.
    Matrix costs = {};

    bool isPlain() const { return thresholdClass < 0 && costs.size() == 0; }
    bool fits(int classes) const;

    /// `costs`, or else 1 for each mistake.
    Matrix costsAmong(int classes) const;
    double totalCost(const Eigen::MatrixXi& confusion) const;

    /// One for each row of `probabilities` [rows, classes].
    std::vector<int> classesFor(const Matrix& probabilities) const;
    /// The threshold for its class at which these rows' mistakes cost least. Without costs, every class counts alike,
    /// which gives the best balanced accuracy.
    double bestThreshold(const Matrix& probabilities, const Labels& labels) const;

    /// The probabilities, tilted smoothly so that the chosen class leads. A map is drawn from these.
    Matrix support(const Matrix& probabilities) const;

    friend bool operator==(const Decision& a, const Decision& b)
    {
        return a.thresholdClass == b.thresholdClass && a.threshold == b.threshold && areEqual(a.costs, b.costs);
    }
};

} // namespace icd
