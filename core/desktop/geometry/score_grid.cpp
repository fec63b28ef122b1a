#include "core/desktop/geometry/score_grid.h"

namespace icd {
namespace {

/// The value midway between `line(index)` and the next. At the ends there are only three nodes to go by.
template <typename Line, typename Out>
void interpolateMidway(const Line& line, int index, int count, Out&& out)
{
    if (index == 0)
        out = 0.375F * line(0) + 0.75F * line(1) - 0.125F * line(2);
    else if (index == count - 2)
        out = 0.375F * line(index + 1) + 0.75F * line(index) - 0.125F * line(index - 1);
    else
        out = 0.5625F * (line(index) + line(index + 1)) - 0.0625F * (line(index - 1) + line(index + 2));
}

} // namespace

ScoreGrid ScoreGrid::doubled() const
{
    const int fine = 2 * side - 1;
    ScoreGrid result{fine, Matrix(scores.rows(), fine * fine)};
    for (Eigen::Index label = 0; label < scores.rows(); ++label) {
        const Eigen::Map<const Matrix> from(&scores(label, 0), side, side);
        Eigen::Map<Matrix> to(&result.scores(label, 0), fine, fine);
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x)
                to(2 * y, 2 * x) = from(y, x);
            for (int x = 0; x + 1 < side; ++x)
                interpolateMidway([&](int at) { return from(y, at); }, x, side, to(2 * y, 2 * x + 1));
        }
        for (int y = 0; y + 1 < side; ++y)
            interpolateMidway([&](int at) { return to.row(2 * at); }, y, side, to.row(2 * y + 1));
    }
    return result;
}

ScoreGrid ScoreGrid::halved() const
{
    const int coarse = (side + 1) / 2;
    ScoreGrid result{coarse, Matrix(scores.rows(), coarse * coarse)};
    for (int node = 0; node < coarse * coarse; ++node)
        result.scores.col(node) = scores.col(2 * (node / coarse) * side + 2 * (node % coarse));
    return result;
}

ScoreGrid::Ranking ScoreGrid::ranking() const
{
    Ranking result{std::vector<std::uint8_t>(scores.cols()), scores.row(0).transpose(),
                   Eigen::ArrayXf::Constant(scores.cols(), std::numeric_limits<float>::lowest())};
    Eigen::ArrayXf& runnerUp = result.lead;
    for (Eigen::Index label = 1; label < scores.rows(); ++label) {
        const Eigen::Map<const Eigen::ArrayXf> own(&scores(label, 0), scores.cols());
        std::uint8_t* winner = result.winner.data();
        const float* best = result.best.data();
        for (const float score : own) {
            *winner = score > *best++ ? static_cast<std::uint8_t>(label) : *winner;
            ++winner;
        }
        runnerUp = runnerUp.max(own.min(result.best));
        result.best = result.best.max(own);
    }
    result.lead = result.best - runnerUp;
    return result;
}

} // namespace icd
