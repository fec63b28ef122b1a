#include "core/learners/ensemble/fold.h"

namespace icd {

Matrix expectedTargets(const Eigen::Ref<const Matrix>& outputs, Task task)
{
    if (task == Task::Regression)
        return outputs;
    Matrix odds = outputs;
    if (outputs.cols() == 1)
        return (1 + (-odds.array()).min(60).exp()).inverse();
    for (auto row : odds.rowwise())
        row.array() -= row.maxCoeff();
    odds = odds.array().max(-60).exp();
    for (auto row : odds.rowwise())
        row /= row.sum();
    return odds;
}

double lossOfOutputs(const Eigen::Ref<const Matrix>& outputs, const Labels& labels)
{
    const Matrix expected = expectedTargets(outputs, labels.task());
    Eigen::ArrayXf own(labels.size());
    const Eigen::ArrayXf weights = labels.weightColumn() / labels.weightColumn().sum();
    if (labels.task() == Task::Regression)
        return (weights * (expected.col(0) - labels.numberColumn()).array().square()).sum();
    for (int row = 0; row < own.size(); ++row) {
        const int label = labels.stratum(row);
        own[row] = expected.cols() > 1 ? expected(row, label) : label == 1 ? expected(row, 0) : 1 - expected(row, 0);
    }
    return -(weights * own.max(1e-7F).log()).sum();
}

Matrix constantOutputs(const Labels& labels)
{
    const Eigen::Array<float, 1, Eigen::Dynamic> sums = labels.meanTargets() * labels.size();
    if (labels.task() == Task::Regression)
        return labels.meanTargets();
    const Matrix logs = (sums + 0.5F).log();
    return sums.size() == 2 ? Matrix::Constant(1, 1, logs(1) - logs(0)) : Matrix(logs.array() - logs.mean());
}

} // namespace icd
