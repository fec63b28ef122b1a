#pragma once

#include "core/desktop/geometry/plane.h"

#include <cstdint>
#include <functional>

namespace icd {

using Polyline = std::vector<Eigen::Vector2f>;

/// A classifier's answers on a square grid of nodes. The outer nodes lie on the region's edges.
struct DecisionMap {
    Region region;
    int side = 0;
    std::vector<std::uint8_t> winner; ///< [side · side], row by row from the bottom.
    std::vector<float> margin;        ///< How much likelier the winner is than the runner-up, from 0 to 1.
    std::vector<Polyline> boundary;   ///< Where the winner changes.
    int queries = 0;                  ///< How many nodes were evaluated; the rest are interpolated.
    /// For a map that is made from nearby rows: 1 at nodes among them, falling to 0 where there are none.
    std::vector<float> presence = {};
    // Where the plane hides columns: test rows in the region, and those of them whose own prediction is the map's.
    int checkedRows = 0;
    int agreeingRows = 0;
    /// In place of the grid, for a numeric label along one column: its NumberOutputs, from the left edge to the right.
    Matrix curve = {};

    /// The winner at the node nearest to (x, y).
    int classAt(float x, float y) const;
};

struct MapDetail {
    int side = 129;     ///< A power of two, plus one.
    int queries = 1500; ///< At most, though never fewer than a 9 × 9 grid.
};

// The most that the window asks for: while a run plays, and at rest.
inline constexpr MapDetail liveMap{129, 3000};
inline constexpr MapDetail sharpMap{513, 20'000};

/// Positions [m, 2] to probabilities [m, classes].
using Classify = std::function<Matrix(const Matrix&)>;

/// Starts from a coarse grid and doubles it repeatedly, asking only where a boundary may be and interpolation cannot
/// yet be trusted to place it.
DecisionMap computeMap(const Classify& classify, const Region& region, const MapDetail& detail);

/// Asks at every node, which a classifier with jumps needs. `side` is a power of two, plus one.
DecisionMap exactMap(const Classify& classify, const Region& region, int side);

} // namespace icd
