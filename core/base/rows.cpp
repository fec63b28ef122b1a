#include "core/base/rows.h"

namespace icd {

LabelledRows LabelledRows::pick(const std::vector<int>& rows) const
{
    return {features(rows, Eigen::indexing::all), labels.pick(rows)};
}

LabelledRows LabelledRows::followedBy(const LabelledRows& more) const
{
    if (size() == 0)
        return more;
    LabelledRows both{Matrix(size() + more.size(), columns()), labels};
    both.features << features, more.features;
    both.labels.append(more.labels);
    return both;
}

Matrix LabelledRows::cells() const
{
    if (cellColumns() == columns())
        return features;
    Matrix both(size(), cellColumns());
    both << features, labels.numberColumn();
    return both;
}

void LabelledRows::setCells(const Matrix& all)
{
    features = all.leftCols(columns());
    if (cellColumns() > columns())
        labels = labels.withNumbers(all.col(columns()));
}

} // namespace icd
