#pragma once

#include <Eigen/Core>
#include <vector>

namespace icd {

/// Row-major, as Torch's tensors are, so that one row of a table is contiguous.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// One below the other. An empty one may have any width, but for the first.
inline Matrix stackedRows(const std::vector<Matrix>& parts)
{
    Matrix all(0, parts[0].cols());
    for (const Matrix& part : parts) {
        all.conservativeResize(all.rows() + part.rows(), Eigen::NoChange);
        if (part.rows() > 0)
            all.bottomRows(part.rows()) = part;
    }
    return all;
}

inline bool haveSameShape(const Matrix& first, const Matrix& second)
{
    return first.rows() == second.rows() && first.cols() == second.cols();
}

inline bool areEqual(const Matrix& first, const Matrix& second)
{
    return haveSameShape(first, second) && first == second;
}

} // namespace icd
