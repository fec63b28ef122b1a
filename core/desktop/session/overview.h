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
    Plane clearestProjection = {}; ///< The one that keeps the classes furthest apart, or else the data's own columns.
    Plane firstPlane = {};         ///< The two columns that tell most, where that is nearly as clear.
    // On the neighbour map, where placing them is slow.
    Matrix trainingAmongNeighbours = {};
    Matrix testAmongNeighbours = {};

    /// For each column, the rows of those two that lack a number there, and so are read as its mean. Test rows come
    /// last.
    std::vector<std::vector<int>> gaps = {};

    Plane planeOf(int x, int y) const { return Plane::ofColumns(x, y, training.columns(), {jitter[x], jitter[y]}); }
    // Where the rows are drawn: [rows, 2].
    Matrix trainingOn(const Plane& plane) const;
    Matrix testOn(const Plane& plane) const;
    /// Those that have no real place on a plane of columns.
    std::vector<int> gapsOn(const Plane& plane) const;
    /// The training and the test rows as they are drawn. Those with such a gap are `outOfSight`, since at the mean they
    /// would pass for a stripe of real values.
    std::pair<Matrix, Matrix> marksOn(const Plane& plane) const;
    static constexpr float outOfSight = 1e6F;
};

/// It keeps the projections of an `earlier` one, of the same rows and columns.
Overview makeOverview(const Dataset& data, const Overview* earlier = nullptr);

/// Around the data, and around `points` too if they are given.
Region fittedRegion(const Overview& overview, const Plane& plane, const LabelledRows* points = nullptr);

} // namespace icd
