#include "core/learners/k_means.h"

#include <algorithm>

namespace icd {
namespace {

constexpr int lloydRounds = 15;
/// More rows than this for each centre would move it little.
constexpr int rowsPerCentre = 50;

/// Each further point goes to the class whose points stand for the most rows each.
std::vector<int> sharePoints(const std::vector<std::vector<int>>& rowsOfClass, int points)
{
    std::vector<int> shares(rowsOfClass.size());
    std::vector<double> loads(rowsOfClass.size());
    for (int point = 0; point < points; ++point) {
        for (std::size_t label = 0; label < loads.size(); ++label) {
            const auto rows = static_cast<double>(rowsOfClass[label].size());
            loads[label] = shares[label] < rows ? rows / (shares[label] + 1e-9) : 0;
        }
        if (const auto heaviest = std::ranges::max_element(loads); *heaviest > 0)
            ++shares[heaviest - loads.begin()];
    }
    return shares;
}

} // namespace

Matrix centresOf(const Matrix& rows, int count, int rounds, const StopToken& stop)
{
    Matrix centres = rows.topRows(count);
    for (int round = 0; round < rounds; ++round) {
        const Eigen::RowVectorXf halfNorms = centres.rowwise().squaredNorm().transpose() / 2;
        Matrix sums = Matrix::Zero(count, rows.cols());
        Eigen::VectorXf members = Eigen::VectorXf::Zero(count);
        constexpr Eigen::Index chunk = 256;
        for (Eigen::Index first = 0; first < rows.rows(); first += chunk) {
            stop.check();
            const Matrix nearness =
                (rows.middleRows(first, std::min(chunk, rows.rows() - first)) * centres.transpose()).rowwise() -
                halfNorms;
            for (Eigen::Index row = 0; row < nearness.rows(); ++row) {
                Eigen::Index nearest = 0;
                nearness.row(row).maxCoeff(&nearest);
                sums.row(nearest) += rows.row(first + row);
                members[nearest] += 1;
            }
        }
        for (int centre = 0; centre < count; ++centre) {
            if (members[centre] > 0)
                centres.row(centre) = sums.row(centre) / members[centre];
        }
    }
    return centres;
}

LabelledRows classCentres(const LabelledRows& rows, int points, const StopToken& stop)
{
    if (rows.isRegression()) {
        LabelledRows centres = rows.head(points);
        centres.setCells(
            centresOf(rows.head(std::max(2000, rowsPerCentre * points)).cells(), centres.size(), lloydRounds, stop));
        return centres;
    }
    std::vector<std::vector<int>> rowsOfClass(rows.labels.classCount());
    for (int row = 0; row < rows.size(); ++row)
        rowsOfClass[rows.labels.classes()[row]].push_back(row);
    const std::vector<int> shares = sharePoints(rowsOfClass, points);

    LabelledRows centres{Matrix(std::min(points, rows.size()), rows.columns()), rows.labels.pick({})};
    for (int label = 0; label < rows.labels.classCount(); ++label) {
        std::vector<int>& own = rowsOfClass[label];
        own.resize(std::min<std::size_t>(own.size(), std::max(2000, rowsPerCentre * shares[label])));
        if (shares[label] > 0)
            centres.features.middleRows(centres.size(), shares[label]) =
                centresOf(rows.pick(own).features, shares[label], lloydRounds, stop);
        centres.labels.append({std::vector(shares[label], label), rows.labels.classCount()});
    }
    return centres;
}

} // namespace icd
