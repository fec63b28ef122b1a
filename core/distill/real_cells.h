#pragma once

#include "core/base/context_parameters.h"
#include "core/distill/problem.h"
#include "core/nn/tensors/tensors.h"

namespace icd {

/// Takes numeric cells, along their curves, to the nearest values that their columns have.
class RealCells {
public:
    RealCells(const std::vector<CellLevels>& levels, const std::vector<ColumnCurve>& curves,
              const at::TensorOptions& options);

    /// Points [n, columns]. Other columns are left as they are.
    at::Tensor rounded(const at::Tensor& points) const;
    /// `cells` [n, columns], with the members of each one-hot group all given the first's.
    at::Tensor sharedInGroups(const at::Tensor& cells) const;

private:
    at::Tensor m_columns;    ///< [K]
    at::Tensor m_levels;     ///< [K, L], with each row's last repeated to its end.
    at::Tensor m_boundaries; ///< [K, L - 1], midway between them.
    Tensors m_groups;        ///< Places in m_columns.
};

} // namespace icd
