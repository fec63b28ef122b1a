#include "core/serving/export/fitted_context.h"

namespace icd {

int FittedContext::rarerClass() const
{

    Matrix shares = points.labels.targets().colwise().mean();
    if (const Matrix& offsets = points.parameters.classOffsets; offsets.size() > 0)
        shares.array() *= offsets.array().exp();
    return rarerClassOf(copula ? copula->shares : shares);
}

Dialect FittedContext::dialectOfQueries(Dialect dialect) const
{
    dialect.keepsStoredNumbers = minGroup == 0 && !files.sideFile.empty();
    return dialect;
}

} // namespace icd
