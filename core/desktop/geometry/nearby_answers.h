#pragma once

#include "core/desktop/geometry/decision_map.h"

namespace icd {

/// A classifier as a plane that hides some columns can show it: at each place, the mean of its answers to the real rows
/// that lie near. They supply what the plane leaves out.
class NearbyAnswers {
public:
    /// `answers` [rows, classes] are those to the rows at `places` [rows, 2].
    NearbyAnswers(const Plane& plane, const Matrix& places, Matrix answers);

    /// Positions [m, 2] to probabilities [m, classes].
    Matrix at(const Matrix& positions) const;
    /// Gives `map` its presence, and takes its boundary away, where none of the rows is `drawn` [rows, 2].
    void fade(DecisionMap& map, const Matrix& drawn) const;

private:
    Eigen::ArrayXXf inBoxUnits(const Matrix& positions) const;

    Eigen::RowVector2f m_scales; ///< To units in which the rows fill a box of side 1.
    Eigen::ArrayXXf m_places;    ///< [rows, 2], in those.
    Matrix m_answers;
    float m_reach; ///< Beyond it, a row's weight falls with the sixth power of its distance.
};

} // namespace icd
