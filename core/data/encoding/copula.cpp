#include "core/data/encoding/copula.h"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>

namespace icd {
namespace {

constexpr int mostCopulaCells = 2'000'000;
constexpr int mostCopulaRows = 8000;
constexpr int mostStoredQuantiles = 100'000; // Over all classes and columns.

constexpr int mostFactors = 24;

/// The leading factors of the correlations of `scores` [rows, columns], by subspace iteration.
Matrix factorsOf(Eigen::MatrixXf scores)
{
    scores.array().rowwise() /= scores.colwise().norm().array().max(1e-6F).eval();
    const Eigen::Index count = std::min<Eigen::Index>(mostFactors, scores.cols());
    Random random(0, Stream::Synthetic);
    Eigen::MatrixXf basis =
        Eigen::MatrixXf::NullaryExpr(scores.cols(), count, [&] { return static_cast<float>(random.normal()); });
    for (int round = 0; round < 3; ++round)
        basis = (scores.transpose() * (scores * basis)).householderQr().householderQ() *
                Eigen::MatrixXf::Identity(scores.cols(), count);
    const Eigen::MatrixXf projected = scores * basis;
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solved(projected.transpose() * projected);
    return (basis * solved.eigenvectors() * solved.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal()).transpose();
}

/// What is written for `cell`, which is among a class's `sorted` ones.
float quantileFor(float cell, const Eigen::VectorXf& sorted, const FeatureEncoding& feature, int minGroup)
{
    const auto sharers = [&](float value) { return std::ssize(std::ranges::equal_range(sorted, value)); };
    if (feature.isCategorical() && sharers(cell) < minGroup) {
        const float commonest = *std::ranges::max_element(sorted, {}, sharers);
        return sharers(commonest) < minGroup ? 0 : commonest;
    }
    if (feature.landmarks.empty() || (cell == 0 && feature.missingShare > 0))
        return cell;
    const double value = feature.decode(cell);
    return feature.encode(
        std::ranges::min(feature.landmarks, {}, [&](double landmark) { return std::abs(landmark - value); }));
}

} // namespace

Copula Copula::of(const LabelledRows& rows, const Encoding& encoding, int minGroup)
{
    const LabelledRows sample = rows.head(std::min(mostCopulaRows, mostCopulaCells / rows.columns()));
    const Eigen::Index levels = std::clamp(mostStoredQuantiles / (rows.labels.classCount() * rows.columns()), 2, 32);
    Copula copula{Matrix(1, rows.labels.classCount()), Matrix::Zero(rows.labels.classCount() * levels, rows.columns())};
    Eigen::MatrixXf ranks = Eigen::MatrixXf::Zero(sample.size(), rows.columns());
    for (int label = 0; label < rows.labels.classCount(); ++label) {
        std::vector<int> own = indices(sample.size());
        std::erase_if(own, [&](int row) { return sample.labels.classes()[row] != label; });
        const Eigen::Index count = std::ssize(own);
        const Eigen::Index different = std::clamp<Eigen::Index>(count / std::max(minGroup, usualMinGroup), 1, levels);
        copula.shares(label) = static_cast<float>(count) / static_cast<float>(sample.size());
        // A class that is a group in the table may be none in the sample. It then stays at the means.
        for (int column = 0; column < rows.columns() && count >= std::max(1, minGroup); ++column) {
            Eigen::VectorXf cells = sample.features(own, column);
            std::ranges::sort(cells);
            for (Eigen::Index level = 0; level < levels; ++level)
                copula.quantiles(label * levels + level, column) =
                    quantileFor(cells[(2 * (level * different / levels) + 1) * count / (2 * different)], cells,
                                encoding.features[column], minGroup);
            for (const int row : own) {
                const auto [first, last] = std::ranges::equal_range(cells, sample.features(row, column));
                ranks(row, column) =
                    static_cast<float>((first - cells.begin()) + (last - cells.begin())) / static_cast<float>(count) -
                    1;
            }
        }
    }
    copula.factors = factorsOf(std::move(ranks));
    return copula;
}

bool Copula::fits(int classes, int columns) const
{
    return shares.rows() == 1 && shares.cols() == classes && (shares.array() >= 0 && shares.array() <= 1).all() &&
           quantiles.rows() > 0 && quantiles.rows() % classes == 0 && quantiles.cols() == columns &&
           quantiles.allFinite() && factors.cols() == columns && (factors.array().abs() < 2).all();
}

Eigen::RowVectorXf Copula::draw(int label, Random& random) const
{
    const Eigen::Index levels = quantiles.rows() / shares.cols();
    const Eigen::RowVectorXf common =
        Eigen::RowVectorXf::NullaryExpr(factors.rows(), [&] { return static_cast<float>(random.normal()); });
    Eigen::RowVectorXf row = common * factors;
    for (Eigen::Index column = 0; column < row.size(); ++column) {
        const double score =
            row[column] + std::sqrt(std::max(0.0F, 1 - factors.col(column).squaredNorm())) * random.normal();
        const auto level =
            static_cast<Eigen::Index>(static_cast<double>(levels) * std::erfc(-score / std::numbers::sqrt2) / 2);
        row[column] = quantiles(label * levels + std::min(level, levels - 1), column);
    }
    return row;
}

} // namespace icd
