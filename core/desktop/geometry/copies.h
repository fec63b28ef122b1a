#pragma once

#include "core/base/matrix.h"

#include <vector>

namespace icd {

/// Tells quickly whether a row is one of many, but for rounding.
class CopyFinder {
public:
    explicit CopyFinder(Matrix rows);

    bool has(const Eigen::RowVectorXf& row) const;

private:
    Matrix m_rows;
    Eigen::RowVectorXf m_direction;
    std::vector<std::pair<float, Eigen::Index>> m_order; ///< The rows, by how far along that direction they lie.
};

} // namespace icd
