#pragma once

#include "core/base/metrics/relevance.h"
#include "core/desktop/geometry/plane.h"
#include "core/pipeline/explain/pixels.h"

namespace icd {

/// What the views need of a dataset, however large it is.
struct Overview {
    static constexpr int mostTrainingRows = 3000;
    static constexpr int mostTestRows = 1000;

    LabelledRows training; ///< The first rows, which are a fair sample.
    LabelledRows test;
    /// For more than two columns: the principal components, the separating plane and the neighbour map.
    std::vector<Plane> projections = {};
    std::vector<ColumnPair> tellingPairs = {};
    std::vector<float> jitter = {}; ///< For each column. It is 0 unless the column has few values.
    Pixels pixels = {};
    Plane firstPlane = {}; ///< The data's own columns, or the projection that keeps the classes furthest apart.
    // On the neighbour map, where placing them is slow.
    Matrix trainingAmongNeighbours = {};
    Matrix testAmongNeighbours = {};

    Plane planeOf(int x, int y) const { return Plane::ofColumns(x, y, training.columns(), {jitter[x], jitter[y]}); }
    // Where the rows are drawn: [rows, 2].
    Matrix trainingOn(const Plane& plane) const;
    Matrix testOn(const Plane& plane) const;
};

Overview makeOverview(const Dataset& data);

/// Around the data, and around `points` too if they are given.
Region fittedRegion(const Overview& overview, const Plane& plane, const LabelledRows* points = nullptr);

} // namespace icd
