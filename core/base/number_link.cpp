#include "core/base/number_link.h"

#include "core/base/metrics/prediction_intervals.h"
#include "core/base/text.h"

namespace icd {
namespace {

constexpr float leastLogRatio = 50; // Of the ninth decile to the first.
constexpr float leastDoubt = 0.05F;
constexpr float trendDoubt = 0.2F; // Of its slope.
constexpr int mostTrendRows = 20'000;

/// Of the least-squares line through some rows.
float slopeOf(const LabelledRows& rows, int column, const std::vector<int>& among)
{
    Eigen::ArrayXf cells = rows.features(among, column);
    cells -= cells.mean();
    return (cells * rows.labels.numberColumn()(among).array()).sum() / (cells.square().sum() + 1e-9F);
}

bool isSteady(const LabelledRows& rows, int column, float slope)
{
    std::vector<int> order = indices(rows.size());
    std::ranges::stable_sort(order, {}, [&](int row) { return rows.features(row, column); });
    const auto middle = order.begin() + rows.size() / 2;
    const auto agrees = [&](const std::vector<int>& half) {
        return std::abs(slopeOf(rows, column, half) / slope - 1) < 0.6F;
    };
    return rows.size() >= 20 && std::abs(slope) * std::sqrt(static_cast<float>(rows.size())) > 4 &&
           agrees({order.begin(), middle}) && agrees({middle, order.end()});
}

} // namespace

Matrix withinEdges(const Matrix& queries, const ContextParameters& parameters)
{
    const Matrix& own = parameters.extrapolation;
    if (own.size() == 0)
        return queries;
    return queries.cwiseMax(own.row(LowEdge).replicate(queries.rows(), 1))
        .cwiseMin(own.row(HighEdge).replicate(queries.rows(), 1));
}

float reachInDoubts(double interval)
{
    return reachOf({}, interval).second;
}

Matrix linkedOutputs(Matrix outputs, const Matrix& queries, const ContextParameters& parameters, double interval)
{
    if (const std::vector<float>& link = parameters.logLink; !link.empty()) { // By the delta method.
        const Eigen::ArrayXf logs = outputs.col(PredictedValue);
        const Eigen::ArrayXf values = fromLogs(logs, link);
        const Eigen::ArrayXf slopes = (link[1] + link[2] * logs).min(60).exp() * link[2];
        for (const NumberOutput end : {LowerEnd, UpperEnd})
            outputs.col(end) = values + slopes * (outputs.col(end).array() - logs);
        outputs.col(PredictedValue) = values;
        outputs.col(PredictedSpread).array() *= slopes;
    }
    if (const Matrix& own = parameters.extrapolation; own.size() > 0) {
        const Matrix beyond = queries - withinEdges(queries, parameters);
        const Eigen::VectorXf doubts = reachInDoubts(interval) * beyond.cwiseAbs() * own.row(DoubtSlope).transpose();
        outputs.leftCols(PredictedSpread).colwise() += (beyond * own.row(TrendSlope).transpose()).eval();
        outputs.col(LowerEnd) -= doubts;
        outputs.col(UpperEnd) += doubts;
    }
    if (const std::vector<float>& range = parameters.labelRange; !range.empty())
        outputs.leftCols(PredictedSpread) = outputs.leftCols(PredictedSpread).cwiseMax(range[0]).cwiseMin(range[1]);
    return outputs;
}

Context unlinked(Context context)
{
    if (!context.parameters.logLink.empty()) {
        context.parameters.logLink.clear();
        context.parameters.labelRange = {std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max()};
    }
    context.parameters.extrapolation = {};
    return context;
}

Labels inLogs(const Labels& labels, const std::vector<float>& logLink)
{
    if (logLink.empty())
        return labels;
    return labels.withNumbers(((labels.numberColumn().array() - logLink[0]).max(1e-8F).log() - logLink[1]) /
                              logLink[2]);
}

Eigen::ArrayXf fromLogs(const Eigen::ArrayXf& logs, const std::vector<float>& logLink)
{
    return logLink.empty() ? logs : Eigen::ArrayXf(logLink[0] + (logLink[1] + logLink[2] * logs).min(60).exp());
}

std::vector<float> logLinkFor(const Labels& labels, float zero)
{
    Eigen::ArrayXf heights = labels.numberColumn().array() - zero;
    std::ranges::sort(heights);
    if (heights[0] <= 0 || heights[heights.size() * 9 / 10] < leastLogRatio * heights[heights.size() / 10])
        return {};
    const Eigen::ArrayXf logs = heights.log();
    return {zero, static_cast<float>(roundedTo(logs.mean(), 2)),
            static_cast<float>(roundedTo(std::sqrt((logs - logs.mean()).square().mean()), 2))};
}

Matrix extrapolationFor(const LabelledRows& rows, const Matrix& edges, const std::vector<int>& dates)
{
    Matrix found = Matrix::Zero(int{ExtrapolationRows}, rows.columns());
    found.topRows(2) = edges;
    LabelledRows sample = rows.head(mostTrendRows);
    sample.features = withinEdges(sample.features, {.extrapolation = found});
    for (int column = 0; column < rows.columns(); ++column) {
        const auto slope = static_cast<float>(roundedTo(slopeOf(sample, column, indices(sample.size())), 2));
        const bool goesOn = std::ranges::count(dates, column) > 0 && isSteady(sample, column, slope);
        found(TrendSlope, column) = goesOn ? slope : 0;
        found(DoubtSlope, column) = std::max(leastDoubt, std::abs(slope) * (goesOn ? trendDoubt : 1));
    }
    return found;
}

} // namespace icd
