#pragma once

#include "core/base/rows.h"

namespace icd {

/// Each class's log-probability on a square grid of nodes. These run smoothly across a boundary where probabilities
/// jump, and so interpolate well.
struct ScoreGrid {
    /// For each node, the class with the highest score, and how far ahead of the runner-up it is.
    struct Ranking {
        std::vector<std::uint8_t> winner;
        Eigen::ArrayXf best;
        Eigen::ArrayXf lead;
    };

    int side = 0;
    Matrix scores; ///< [classes, side · side], row by row from the bottom.

    /// With a node between each two, on the cubic through the four nearest. Needs a side of at least 3.
    ScoreGrid doubled() const;
    /// Every second node each way.
    ScoreGrid halved() const;
    Ranking ranking() const;
};

} // namespace icd
