#pragma once

#include "core/base/matrix.h"
#include <functional>
#include <string>

namespace icd {

/// Rows in the caller's own terms. Each cell is that of a row of the source, or a number between two of those.
struct TeacherQuestion {
    std::vector<int> learnt;          ///< The rows of the source that it may learn from.
    std::vector<std::string> classes; ///< None for a numeric label.
    Eigen::MatrixXi donors;           ///< [rows, the source's columns]: whose each cell is,
    Eigen::MatrixXd numbers;          ///< unless it has a number here, in place of NaN. Dates are in days.
};

/// A model of the caller's, such as a scikit-learn estimator.
struct CallersTeacher {
    /// Gives probabilities [rows, classes], or numbers [rows, 1] in the label's units. One thread calls it at a time.
    std::function<Eigen::MatrixXd(const TeacherQuestion&)> ask;
    bool isFitted = false; ///< Already, and so not to `learnt` alone.
};

} // namespace icd
