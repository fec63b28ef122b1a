#pragma once

#include "core/base/rows.h"

namespace icd {

struct Bins {
    float low = 0;
    float high = 1;
    int count = 1;

    /// From 1 to `count`. 0 is below them all, and `count` + 1 above.
    int of(float value) const;
};

/// Bins that span the bulk of one column.
Bins binsAround(const LabelledRows& rows, int column);

/// The share of rows in each of the `count` + 2 places that a value can have. It covers one class or, if
/// `onlyClass` is negative, all of them weighted alike, because a context's class shares need not be the table's.
Eigen::ArrayXf histogram(const LabelledRows& rows, int column, const Bins& bins, int onlyClass);

} // namespace icd
