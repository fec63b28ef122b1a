#include "core/architectures/kernel/neighbour_relevance.h"

#include "core/tensors/interruption.h"

namespace icd {
namespace {

at::Tensor thinned(const at::Tensor& all, std::int64_t mostRows)
{
    const std::int64_t stride = (all.size(2) + mostRows - 1) / mostRows;
    return stride > 1 ? all.slice(2, 0, {}, stride).contiguous() : all;
}

} // namespace

NeighbourRelevance::NeighbourRelevance(const at::Tensor& cells, const at::Tensor& classes, std::int64_t mostRows)
    : m_cells(thinned(cells, mostRows)), m_across(m_cells.mT()), m_squares(m_cells * m_cells)
{
    const std::int64_t rows = m_cells.size(2);
    const at::Tensor labels = thinned(classes, mostRows);
    m_sameClass = labels.mT().bmm(labels);
    m_notSelf = at::eye(rows, cells.options()) * -1e4;
    m_gains = upload(at::tensor({20.0 / rows, 4 / std::sqrt(rows)}), cells.options());
}

at::Tensor NeighbourRelevance::operator()(const at::Tensor& weights) const
{
    const at::Tensor norms = (m_squares * weights).sum(1, true);
    const at::Tensor near = stoppable(at::baddbmm(m_notSelf.sub(norms, 0.5), m_across, m_cells * weights)).softmax(2);
    const at::Tensor agreeing = near * m_sameClass;
    const at::Tensor pull = agreeing - near * agreeing.sum(2, true);
    // -Σ pull (row - neighbour)², in which the row's own square drops out, since its pulls add up to 0.
    const at::Tensor closeness = stoppable(at::baddbmm(m_cells * pull.sum(1, true), m_cells, pull, -1, 2)) * m_cells;
    return (closeness.sum(2, true).view({-1, 1}) * m_gains).asinh();
}

} // namespace icd
