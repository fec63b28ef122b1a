#pragma once

#include "core/desktop/lessons/material.h"
#include "core/learners/decision_tree.h"

namespace icd {

/// The part of `whole` that each node stands for.
std::vector<Region> regionsOf(const DecisionTree& tree, const Region& whole);

/// Such as "y ≤ 0.72", in the column's own units.
std::string cutText(const Cut& cut, const Encoding& encoding);

/// The tree after that many splits, with the newest marked. Leaves show their class, or for a `target` their mean.
Sketch treeDiagram(const DecisionTree& tree, int splits, const Encoding& encoding,
                   const FeatureEncoding* target = nullptr);

/// Any two-dimensional data as a regression problem: the height of the first class's top band, from its place across.
struct CurveProblem {
    explicit CurveProblem(const Material& material);

    /// The rows, with the curve that `predict` gives from [m, 1] to [m, 1].
    StagePicture stageOf(const std::function<Matrix(const Matrix&)>& predict) const;

    Matrix inputs;  ///< [rows, 1]
    Matrix targets; ///< [rows, 1]
    StagePicture rows;
};

} // namespace icd
