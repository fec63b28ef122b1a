#pragma once

#include "core/base/matrix.h"
#include "core/base/place_grid.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace icd {

/// A rising, piecewise-linear map of one column, such as a quantile transform, which goes on straight past its ends.
/// Empty, it changes nothing.
struct ColumnCurve {
    std::vector<float> from;
    std::vector<float> to;

    ColumnCurve inverse() const { return {to, from}; }

    float operator()(float value) const
    {
        if (from.empty())
            return value;
        const auto upper = std::upper_bound(from.begin() + 1, from.end() - 1, value) - from.begin();
        const float slope = (to[upper] - to[upper - 1]) / (from[upper] - from[upper - 1]);
        return to[upper - 1] + slope * (value - from[upper - 1]);
    }

    bool operator==(const ColumnCurve&) const = default;
};

/// `curves` has one for each column, or none at all.
inline Matrix alongCurves(Matrix rows, const std::vector<ColumnCurve>& curves)
{
    for (auto row : rows.rowwise()) {
        for (Eigen::Index column = 0; column < std::ssize(curves); ++column)
            row[column] = curves[column](row[column]);
    }
    return rows;
}

/// The rows of `extrapolation`: a column's edges, and what each step beyond them adds to the number and to its doubt.
enum ExtrapolationRow : std::uint8_t { LowEdge, HighEdge, TrendSlope, DoubtSlope, ExtrapolationRows };

/// How a model is to read a context, beyond its cells and labels. The best recipe makes it; any part may be empty.
struct ContextParameters {
    std::vector<ColumnCurve> curves = {}; ///< Points and queries alike go along these before the model sees them.
    Matrix classOffsets = {};             ///< [1, classes]: added to the logits.
    // As kernel reads these two. vote has its own layout, in core/nn/architectures/vote/vote.h.
    Matrix labelShifts = {};   ///< [points, classes]: added to each point's one-hot label.
    Matrix columnWeights = {}; ///< [heads, columns + classes]: the logs of factors on each head's distance scales.
    // Only a numeric label has these. docs/regression.md gives the method.
    std::vector<float> labelKnots = {};     ///< Rising: the values that the network's classes stand for.
    Matrix readout = {};                    ///< [readoutRows, knots]: how its logits become a number and a spread.
    std::vector<float> errorQuantiles = {}; ///< Rising: of held-out errors, in predicted spreads.

    std::vector<PlaceGrid> grids = {}; ///< One for each column, if these are vote's parameters.

    std::vector<float> labelRange = {}; ///< The least and the greatest answer, if those are not the outer knots.

    /// Zero, a mean and a scale, if the network predicts a standardised logarithm of the label's height above that
    /// zero.
    std::vector<float> logLink = {};
    Matrix extrapolation = {}; ///< [ExtrapolationRows, columns]

    static constexpr int readoutRows = 5;

    bool bendsAnswers() const { return !logLink.empty() || extrapolation.size() > 0; }
    bool areForVote() const { return !grids.empty(); }

    /// Takes a label to its place among the knots, from 0 on.
    ColumnCurve labelCurve() const
    {
        ColumnCurve curve{labelKnots, labelKnots};
        std::iota(curve.to.begin(), curve.to.end(), 0.0F);
        return curve;
    }

    friend bool operator==(const ContextParameters& a, const ContextParameters& b)
    {
        return a.curves == b.curves && areEqual(a.classOffsets, b.classOffsets) &&
               areEqual(a.labelShifts, b.labelShifts) && areEqual(a.columnWeights, b.columnWeights) &&
               a.labelKnots == b.labelKnots && areEqual(a.readout, b.readout) && a.errorQuantiles == b.errorQuantiles &&
               a.grids == b.grids && a.labelRange == b.labelRange && a.logLink == b.logLink &&
               areEqual(a.extrapolation, b.extrapolation);
    }
};

} // namespace icd
