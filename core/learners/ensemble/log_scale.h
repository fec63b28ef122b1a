#pragma once

#include "core/base/labels.h"

namespace icd {

/// Pulls in a numeric label's long tail, on whichever side it is.
class LogScale {
public:
    explicit LogScale(const Labels& labels);

    bool isCalledFor() const;
    /// Standardised.
    Labels of(const Labels& labels) const;
    /// `logs` [rows, 1] begin with those predicted for `labels`. A mean of logs is too low, so their mean is put right.
    Matrix back(const Matrix& logs, const Labels& labels) const;

private:
    Eigen::ArrayXf heightsOf(const Labels& labels) const;

    float m_skew;
    float m_sign;
    float m_floor; ///< A little below the least label.
    float m_mean;  ///< Of the logs, as is the spread.
    float m_spread;
};

} // namespace icd
