#include "core/desktop/geometry/copies.h"

#include <algorithm>

namespace icd {
namespace {

constexpr float copyTolerance = 2e-4F; // In each column, in standard deviations.

} // namespace

CopyFinder::CopyFinder(Matrix rows)
    : m_rows(std::move(rows)), m_direction(Eigen::RowVectorXf::LinSpaced(m_rows.cols(), 1, 2).array().sqrt())
{
    m_direction /= m_direction.sum(); // So that no column's difference is magnified.
    for (Eigen::Index row = 0; row < m_rows.rows(); ++row)
        m_order.emplace_back(m_direction.dot(m_rows.row(row)), row);
    std::ranges::sort(m_order);
}

bool CopyFinder::has(const Eigen::RowVectorXf& row) const
{
    const float along = m_direction.dot(row);
    for (auto near = std::ranges::lower_bound(m_order, std::pair(along - 2 * copyTolerance, Eigen::Index{0}));
         near != m_order.end() && near->first <= along + 2 * copyTolerance; ++near) {
        if ((m_rows.row(near->second) - row).cwiseAbs().maxCoeff() <= copyTolerance)
            return true;
    }
    return false;
}

} // namespace icd
