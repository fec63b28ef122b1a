#pragma once

#include "core/base/context_parameters.h"
#include "core/base/rows.h"

namespace icd {

inline constexpr float plainClassVote = 2; ///< In logits.

/// [n, outputs]: what the labels alone vote for under vote, which is logits, or a number and the logarithm of its
/// spread.
Matrix plainVotes(const Labels& labels);

/// What a model predicts from: rows or learned points, and the parameters with which it is to read them.
struct Context : LabelledRows {
    Context() = default;
    explicit Context(LabelledRows rows, ContextParameters learned = {})
        : LabelledRows(std::move(rows)), parameters(std::move(learned))
    {
        labels.setWeights({}); // A row's weight is for learning, and no model reads one.
    }

    ContextParameters parameters;

    // Each point takes its learned label along.
    Context select(const std::vector<int>& points) const;
    Context without(int point) const;
    /// The new point has its plain label.
    Context with(const LabelledRows& point) const;

    /// One for each column of `cells`, or none at all.
    std::vector<ColumnCurve> cellCurves() const;
    /// Whether learning could turn the one into the other.
    bool isKinOf(const Context& other) const
    {
        return isRegression() || parameters.areForVote() ? size() == other.size() : labels == other.labels;
    }

    bool operator==(const Context&) const = default;
};

} // namespace icd
