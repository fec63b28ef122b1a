#include "core/distill/real_cells.h"

#include <map>

namespace icd {

RealCells::RealCells(const std::vector<CellLevels>& levels, const std::vector<ColumnCurve>& curves,
                     const at::TensorOptions& options)
{
    std::size_t most = 2;
    for (const CellLevels& own : levels)
        most = std::max(most, own.values.size());
    Matrix table(std::ssize(levels), most);
    std::vector<int> columns;
    std::map<int, std::vector<int>> groups;
    for (const CellLevels& own : levels) {
        const auto place = static_cast<int>(columns.size());
        for (std::size_t level = 0; level < most; ++level) {
            const float value = own.values[std::min(level, own.values.size() - 1)];
            table(place, level) = curves.empty() ? value : curves[own.column](value);
        }
        columns.push_back(own.column);
        if (own.oneHotGroup >= 0)
            groups[own.oneHotGroup].push_back(place);
    }
    m_columns = toIndexTensor(columns, options.device());
    m_levels = toTensor(table, options);
    m_boundaries = (m_levels.slice(1, 1) + m_levels.slice(1, 0, -1)) / 2;
    for (const auto& [group, members] : groups)
        m_groups.push_back(toIndexTensor(members, options.device()));
}

at::Tensor RealCells::rounded(const at::Tensor& points) const
{
    const at::Tensor cells = points.index_select(1, m_columns).t().contiguous();
    at::Tensor places = at::searchsorted(m_boundaries, cells);
    for (const at::Tensor& members : m_groups) {
        const at::Tensor ends = m_levels.narrow(1, 0, 2).index_select(0, members);
        const at::Tensor low = ends.narrow(1, 0, 1);
        const at::Tensor shares = (cells.index_select(0, members) - low) / (ends.narrow(1, 1, 1) - low);
        const at::Tensor isChosen =
            shares.nan_to_num().argmax(0) == at::arange(members.size(0), members.options()).unsqueeze(1);
        places.index_copy_(0, members, isChosen.to(at::kLong));
    }
    return points.index_copy(1, m_columns, m_levels.gather(1, places).t());
}

at::Tensor RealCells::sharedInGroups(const at::Tensor& cells) const
{
    at::Tensor shared = cells.clone();
    for (const at::Tensor& members : m_groups) {
        const at::Tensor columns = m_columns.index_select(0, members);
        shared.index_copy_(1, columns, cells.index_select(1, columns.narrow(0, 0, 1)).expand({-1, columns.size(0)}));
    }
    return shared;
}

} // namespace icd
