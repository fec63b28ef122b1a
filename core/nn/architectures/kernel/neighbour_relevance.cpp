#include "core/nn/architectures/kernel/neighbour_relevance.h"

#include "core/nn/fused/class_closeness.h"

namespace icd {
namespace {

at::Tensor thinned(const at::Tensor& all, std::int64_t mostRows)
{
    const std::int64_t stride = (all.size(2) + mostRows - 1) / mostRows;
    return stride > 1 ? all.slice(2, 0, {}, stride) : all;
}

} // namespace

at::Tensor NeighbourRelevance::sameClassOf(const at::Tensor& classes, std::int64_t mostRows)
{
    const at::Tensor labels = thinned(classes, mostRows);
    return labels.mT().bmm(labels);
}

at::Tensor NeighbourRelevance::gainsFor(const at::Tensor& labels, std::int64_t mostRows)
{
    const auto rows = static_cast<double>(thinned(labels.unsqueeze(1), mostRows).size(2));
    return upload(at::tensor({40 / rows, 8 / std::sqrt(rows)}), labels.options());
}

NeighbourRelevance::NeighbourRelevance(const at::Tensor& cells, at::TensorList constants, std::int64_t mostRows)
    : m_cells(thinned(cells, mostRows).contiguous()), m_sameClass(constants[0]), m_gains(constants[1])
{
}

at::Tensor NeighbourRelevance::operator()(const at::Tensor& weights) const
{
    return (classCloseness(m_cells, weights, m_sameClass).view({-1, 1}) * m_gains).asinh();
}

} // namespace icd
