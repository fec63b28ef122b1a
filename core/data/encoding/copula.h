#pragma once

#include "core/base/random.h"
#include "core/base/rows.h"
#include "core/data/encoding/encoding.h"

namespace icd {

/// Roughly how some encoded rows are spread, as a Gaussian copula for each class. An export keeps one for updates and
/// merges, since its points crowd where classes meet.
struct Copula {
    Matrix shares = {};    ///< [1, classes]
    Matrix quantiles = {}; ///< [classes × up to 32, columns]. Each different one stands for a group or a whole class.
    Matrix factors = {};   ///< [up to 24, columns]: their products give the ranks' correlations within the classes.

    /// Of the first few thousand rows. Its numbers are the encoding's landmarks, and its categories those that
    /// `minGroup` rows of the class share.
    static Copula of(const LabelledRows& rows, const Encoding& encoding, int minGroup);
    bool fits(int classes, int columns) const;

    Eigen::RowVectorXf draw(int label, Random& random) const;
};

} // namespace icd
