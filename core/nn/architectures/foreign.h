#pragma once

#include "core/nn/model/model.h"

namespace icd {

/// What a caller's own network says at some queries.
struct ForeignAnswer {
    Matrix logits; ///< [queries, classes]
    /// If it was asked for: from the gradient of those, to that of the context's rows.
    std::function<Matrix(const Matrix& ofLogits)> backward = {};
};

/// Cells are in the table's units. A category is its place among those that the context has, -1 if it has no such
/// row, and NaN if it is missing. That is how the packages of in-context models number them.
struct ForeignQuestion {
    Matrix rows;
    std::vector<int> labels;
    Matrix queries;
    std::vector<bool> isCategory;
    bool needsBackward = false;
};

using ForeignNetwork = std::function<ForeignAnswer(const ForeignQuestion&)>;

/// How one of the engine's columns turns back into cells.
struct ForeignColumn {
    double mean = 0;
    double scale = 1;
    int categories = 0;
    int missingCode = -1;
};

/// It can answer only once `inUnits` has given it a table's columns.
Model foreignModel(ForeignNetwork network);
Model inUnits(const Model& foreign, std::vector<ForeignColumn> columns);

} // namespace icd
