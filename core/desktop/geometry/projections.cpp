#include "core/desktop/geometry/projections.h"

#include "core/base/random.h"

#include <Eigen/Eigenvalues>

namespace icd {
namespace {

/// A matrix of weights that learns by Adam.
struct Layer {
    Matrix weights;
    Matrix mean = Matrix::Zero(weights.rows(), weights.cols());
    Matrix meanSquare = mean;

    void step(const Matrix& ofLoss, float decay, float rate)
    {
        const Matrix gradient = ofLoss + decay * weights;
        mean += 0.1F * (gradient - mean);
        meanSquare += 0.02F * (gradient.cwiseAbs2() - meanSquare);
        weights.array() -= rate * mean.array() / (meanSquare.array().sqrt() + 1e-8F);
    }
};

Matrix withOnes(const Matrix& rows)
{
    Matrix wider = Matrix::Ones(rows.rows(), rows.cols() + 1);
    wider.leftCols(rows.cols()) = rows;
    return wider;
}

/// The two linear inputs [2, columns] of a network with one hidden layer.
Matrix learnBottleneck(const LabelledRows& rows, const Matrix& start)
{
    constexpr int hiddenUnits = 24;
    constexpr int batchRows = 128;
    const int steps = std::min(800, 40'000 / rows.labels.strataCount());
    const float decay = 1 / static_cast<float>(rows.size());
    Random random(0, Stream::Sample);
    const auto noise = [&](int height, int width) {
        return Matrix(Matrix::NullaryExpr(height, width, [&] { return static_cast<float>(0.4 * random.normal()); }));
    };
    Layer axes{0.3F * start};
    Layer hidden{noise(3, hiddenUnits)};
    Layer output{noise(hiddenUnits + 1, rows.labels.strataCount())};
    std::vector<int> drawn(batchRows);
    for (int step = 0; step < steps; ++step) {
        std::ranges::generate(drawn, [&] { return random.below(rows.size()); });
        const LabelledRows batch = rows.pick(drawn);
        const Matrix places = withOnes(batch.features * axes.weights.transpose());
        const Matrix units = withOnes((places * hidden.weights).array().tanh());
        Matrix errors = units * output.weights;
        for (int row = 0; row < batchRows; ++row) {
            errors.row(row) = (errors.row(row).array() - errors.row(row).maxCoeff()).exp();
            errors.row(row) /= errors.row(row).sum();
            errors(row, batch.labels.stratum(row)) -= 1;
        }
        errors /= batchRows;
        const Matrix ofUnits =
            ((errors * output.weights.transpose()).array() * (1 - units.array().square())).leftCols(hiddenUnits);
        const Matrix ofPlaces = (ofUnits * hidden.weights.transpose()).leftCols(2);
        const float rate = 0.03F * static_cast<float>(steps - step) / static_cast<float>(steps);
        output.step(units.transpose() * errors, decay / 2, rate);
        hidden.step(places.transpose() * ofUnits, decay / 2, rate);
        axes.step(ofPlaces.transpose() * batch.features, 4 * decay,
                  rate / std::sqrt(1 + static_cast<float>(rows.columns()) / 20));
    }
    return axes.weights;
}

} // namespace

PrincipalAxes principalAxes(const Matrix& rows, int count, int rounds)
{
    const Eigen::MatrixXd centred = (rows.rowwise() - rows.colwise().mean()).cast<double>();
    // Subspace iteration on a few directions, since solving for all takes the cube of the columns.
    Random random(0, Stream::Sample);
    Eigen::MatrixXd basis = Eigen::MatrixXd::NullaryExpr(rows.cols(), std::min<Eigen::Index>(count, rows.cols()),
                                                         [&] { return random.normal(); });
    for (int round = 0; round < rounds; ++round) {
        const Eigen::HouseholderQR<Eigen::MatrixXd> factors(centred.transpose() * (centred * basis));
        basis = factors.householderQ() * Eigen::MatrixXd::Identity(basis.rows(), basis.cols());
    }
    const Eigen::MatrixXd reduced = centred * basis;
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(reduced.transpose() * reduced);
    PrincipalAxes found{Matrix(basis.cols(), rows.cols()), Eigen::VectorXf(basis.cols())};
    for (Eigen::Index axis = 0; axis < basis.cols(); ++axis) {
        const Eigen::Index component = basis.cols() - 1 - axis; // Eigenvalues ascend.
        const Eigen::VectorXd direction = basis * solver.eigenvectors().col(component);
        found.directions.row(axis) = (direction.sum() < 0 ? -direction : direction).cast<float>();
        found.shares[axis] = static_cast<float>(solver.eigenvalues()[component] / centred.squaredNorm());
    }
    return found;
}

Matrix separatingAxes(const LabelledRows& rows, const Matrix& start)
{
    // A little of the start keeps a second axis where the classifier had no use for one.
    Matrix axes = learnBottleneck(rows, start) + 0.01F * start;
    const Matrix centred = rows.features.rowwise() - rows.features.colwise().mean();
    const auto along = [&](int axis) { return Eigen::VectorXf(centred * axes.row(axis).transpose()); };
    axes.row(0) /= along(0).norm();
    axes.row(1) -= along(1).dot(along(0)) * axes.row(0);
    axes.row(1) /= along(1).norm();

    // The two are now uncorrelated and equally wide. Turn them so that the classes' means differ most along the first.
    const Matrix places = centred * axes.transpose();
    Matrix sums = Matrix::Zero(rows.labels.strataCount(), 2);
    Eigen::ArrayXf sizes = Eigen::ArrayXf::Zero(rows.labels.strataCount());
    for (int row = 0; row < rows.size(); ++row) {
        sums.row(rows.labels.stratum(row)) += places.row(row);
        ++sizes[rows.labels.stratum(row)];
    }
    sums.array().colwise() /= sizes.max(1).sqrt();
    const Matrix between = sums.transpose() * sums;
    const float angle = std::atan2(2 * between(0, 1), between(0, 0) - between(1, 1)) / 2;
    axes = Matrix{{std::cos(angle), std::sin(angle)}, {-std::sin(angle), std::cos(angle)}} * axes;
    for (auto axis : axes.rowwise())
        axis /= axis.maxCoeff() < -axis.minCoeff() ? -axis.norm() : axis.norm();
    return axes.allFinite() && std::abs(axes.row(0).dot(axes.row(1))) < 0.999F ? axes : start;
}

} // namespace icd
