#pragma once

#include "core/base/rows.h"

// Directions through a table's columns, along which it is worth looking.

namespace icd {

struct PrincipalAxes {
    Matrix directions;      ///< [count, columns], orthonormal, and the widest first.
    Eigen::VectorXf shares; ///< Of the variance, along each.
};

/// `count` of them, or as many as there are columns. The last few are rough.
PrincipalAxes principalAxes(const Matrix& rows, int count, int rounds);

/// [2, columns], each of length 1: all that a small classifier is allowed to see of the rows, learnt with it from
/// `start`. Unlike a linear discriminant, it finds a second axis for two classes, and classes that enclose each other.
Matrix separatingAxes(const LabelledRows& rows, const Matrix& start);

} // namespace icd
