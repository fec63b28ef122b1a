#include "core/learners/ensemble/stacking.h"

namespace icd {
namespace {

constexpr float evenWeightsPull = 20; // The curvature of a Gaussian prior, in nats.
constexpr float offsetPull = 2;
constexpr int newtonRounds = 12;

/// The loss's hessian in the outputs, times `direction`.
Matrix curvatureAlong(const Matrix& direction, const Matrix& expected, Task task)
{
    if (task == Task::Regression)
        return direction;
    const Matrix weighted = expected.cwiseProduct(direction);
    const Eigen::VectorXf sums = weighted.rowwise().sum();
    return weighted - sums.asDiagonal() * expected;
}

/// The least of a quadratic about `weights` among those that are not negative, by coordinate descent.
Eigen::VectorXf leastOfQuadratic(Eigen::VectorXf weights, Eigen::VectorXf gradient, const Eigen::MatrixXf& hessian)
{
    for (int sweep = 0; sweep < 2000; ++sweep) {
        for (int member = 0; member < weights.size(); ++member) {
            const float move = std::max(-weights[member], -gradient[member] / hessian(member, member));
            weights[member] += move;
            gradient += move * hessian.col(member);
        }
    }
    return weights;
}

} // namespace

Matrix Stack::of(const std::vector<Matrix>& members) const
{
    Matrix sum = offsets.replicate(members[0].rows(), 1);
    for (int member = 0; member < weights.size(); ++member)
        sum += weights[member] * members[member];
    return sum;
}

Stack fitStack(const std::vector<Matrix>& members, const Labels& labels)
{
    const auto count = static_cast<int>(members.size());
    const Task task = labels.task();
    const Matrix targets = outputTargets(labels);
    const Eigen::VectorXf weights = labels.weightColumn();
    const Eigen::VectorXf even = Eigen::VectorXf::Constant(count, 1 / static_cast<float>(count));
    Stack stack{even, Eigen::RowVectorXf::Zero(targets.cols())};
    for (int round = 0; round < newtonRounds; ++round) {
        Matrix expected = expectedTargets(stack.of(members), task);
        // With the errors' own variance, a squared error is a log likelihood too.
        const float precision =
            task == Task::Regression ? 1 / ((expected - targets).array().square().mean() + 1e-9F) : 1;
        const Matrix errors = weights.asDiagonal() * (expected - targets);
        Eigen::VectorXf gradient = evenWeightsPull * (stack.weights - even);
        Eigen::MatrixXf hessian = evenWeightsPull * Eigen::MatrixXf::Identity(count, count);
        for (int member = 0; member < count; ++member) {
            gradient[member] += precision * errors.cwiseProduct(members[member]).sum();
            const Matrix curved = weights.asDiagonal() * curvatureAlong(members[member], expected, task);
            for (int other = 0; other < count; ++other)
                hessian(other, member) += precision * curved.cwiseProduct(members[other]).sum();
        }
        const Eigen::VectorXf move = leastOfQuadratic(stack.weights, gradient, hessian) - stack.weights;
        stack.weights += move / std::max(1.0F, 2 * move.cwiseAbs().maxCoeff());
        if (task == Task::Regression)
            continue;
        expected = expectedTargets(stack.of(members), task);
        const Eigen::RowVectorXf slopes = weights.transpose() * (expected - targets) + offsetPull * stack.offsets;
        const Eigen::RowVectorXf curvatures =
            (weights.transpose() * (expected.array() * (1 - expected.array())).matrix()).array() + offsetPull;
        stack.offsets -= slopes.cwiseQuotient(curvatures).cwiseMax(-1).cwiseMin(1);
    }
    return stack;
}

} // namespace icd
