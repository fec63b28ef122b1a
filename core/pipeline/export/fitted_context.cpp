#include "core/pipeline/export/fitted_context.h"

namespace icd {

int FittedContext::rarerClass() const
{
    if (points.labels.classCount() != 2)
        return -1;
    Matrix shares = points.labels.targets().colwise().mean();
    if (const Matrix& offsets = points.parameters.classOffsets; offsets.size() > 0)
        shares.array() *= offsets.array().exp();
    shares = copula ? copula->shares : shares;
    return shares(0) < 0.95F * shares(1) ? 0 : 1;
}

Dialect FittedContext::dialectOfQueries(Dialect dialect) const
{
    dialect.keepsStoredNumbers = minGroup == 0 && !files.sideFile.empty();
    return dialect;
}

} // namespace icd
