#include "core/base/context.h"

namespace icd {

Matrix plainVotes(const Labels& labels)
{
    if (labels.task() == Task::Classification)
        return plainClassVote * labels.targets();
    Matrix votes = Matrix::Zero(labels.size(), 2);
    votes.col(0) = labels.numberColumn();
    return votes;
}

Context Context::select(const std::vector<int>& points) const
{
    Context selected(pick(points), parameters);
    if (parameters.labelShifts.size() > 0)
        selected.parameters.labelShifts = parameters.labelShifts(points, Eigen::indexing::all);
    return selected;
}

Context Context::without(int point) const
{
    std::vector<int> others = indices(size());
    std::erase(others, point);
    return select(others);
}

Context Context::with(const LabelledRows& point) const
{
    Context longer(followedBy(point), parameters);
    if (Matrix& shifts = longer.parameters.labelShifts; shifts.size() > 0)
        shifts.conservativeResizeLike(Matrix::Zero(longer.size(), shifts.cols()));
    return longer;
}

std::vector<ColumnCurve> Context::cellCurves() const
{
    std::vector<ColumnCurve> curves = parameters.curves;
    if (cellColumns() > columns()) {
        curves.resize(columns());
        curves.push_back(parameters.labelCurve());
    }
    return curves;
}

} // namespace icd
