#pragma once

#include "core/base/answers.h"
#include "core/base/json.h"

namespace icd {

/// How near the points' answers are to their teacher's, at rows that the points have not learnt.
struct Fidelity {
    int rows = 0;
    double agreement = 0; ///< The share of rows with the same likeliest class. For numbers, R² against the teacher's.
    double meanGap = 0;   ///< A row's gap is the largest among its probabilities, or is in the label's units.
    double highGap = 0;   ///< The 99th percentile.
    bool isOfNumbers = false;
    bool teacherSawTestRows = false; ///< Or may have, since it was fitted elsewhere.

    std::string text() const;
};

/// `unit` is that of a numeric label.
Fidelity fidelityOf(const Answers& own, const Answers& teacher, double unit);

Json toJson(const std::optional<Fidelity>& fidelity);

} // namespace icd
