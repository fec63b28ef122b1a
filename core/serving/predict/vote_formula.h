#pragma once

#include "core/base/answers.h"
#include "core/base/context.h"

namespace icd {

/// A context of vote as the few tables that its formula reads, with no need of LibTorch.
/// core/nn/architectures/vote/vote.h has the formula and the shapes.
struct VoteFormula {
    explicit VoteFormula(const Context& context);

    /// For encoded rows [m, F]. No row's answer depends on the others.
    Answers answers(const Matrix& rows, double interval, int threads) const;

    int columns() const { return static_cast<int>(cells.cols()); }
    bool isRegression() const { return !parameters.labelKnots.empty(); }
    /// [knots, H]: a column's bends or places.
    Matrix bendsOf(int column) const;
    /// What a number and its interval are held within, before any link.
    std::pair<float, float> bounds() const;

    ContextParameters parameters;
    Matrix cells;  ///< [n, F], along the curves.
    Matrix votes;  ///< [n, O]
    Matrix masses; ///< [n, H]
};

} // namespace icd
