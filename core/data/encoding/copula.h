#pragma once

#include "core/base/random.h"
#include "core/base/rows.h"

namespace icd {

/// Roughly how some encoded rows are spread, as a Gaussian copula for each class. An export keeps one for updates and
/// merges, since its points crowd where classes meet.
struct Copula {
    Matrix shares = {};    ///< [1, classes]
    Matrix quantiles = {}; ///< [classes × up to 32, columns]. Each different one stands for five rows or a whole class.
    Matrix factors = {};   ///< [up to 24, columns]: their products give the ranks' correlations within the classes.

    /// Of the first few thousand rows.
    static Copula of(const LabelledRows& rows);
    bool fits(int classes, int columns) const;

    Eigen::RowVectorXf draw(int label, Random& random) const;
};

} // namespace icd
