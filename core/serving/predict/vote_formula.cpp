#include "core/serving/predict/vote_formula.h"

#include "core/base/metrics/prediction_intervals.h"
#include "core/base/number_link.h"
#include "core/simd/tile.h"
#include "core/simd/vote_pass.h"
#include <future>

namespace icd {

namespace {

constexpr int leastRowsPerThread = 500;

void oneAfterAnother(int count, const std::function<void(int)>& work)
{
    for (int job = 0; job < count; ++job)
        work(job);
}

/// Number by number, since Eigen's exponential differs in its last digit between a vector's lanes and the rest.
Matrix outputsOf(VoteFormula formula, const Matrix& rows, double interval)
{
    ContextParameters& parameters = formula.parameters;
    Matrix logits(rows.rows(), formula.votes.cols());
    const Matrix along = alongCurves(withinEdges(rows, parameters), parameters.curves).unaryExpr([](float cell) {
        return std::isnan(cell) ? 0 : cell;
    });
    fused::voteOn(parameters.grids, {formula.cells, formula.votes, formula.masses, parameters.columnWeights}, along,
                  logits, oneAfterAnother);
    if (!formula.isRegression()) {
        for (auto row : logits.rowwise()) {
            row += parameters.classOffsets;
            const float highest = row.maxCoeff();
            float total = 0;
            for (float& cell : row)
                total += cell = std::exp(cell - highest);
            for (float& cell : row)
                cell /= total;
        }
        return logits;
    }
    const auto [least, greatest] = formula.bounds();
    const auto [below, above] = reachOf(parameters.errorQuantiles, interval);
    Matrix outputs(rows.rows(), int{NumberOutputs});
    for (int row = 0; row < rows.rows(); ++row) {
        const float value = std::clamp(logits(row, 0), least, greatest);
        const float spread = std::exp(std::clamp(logits(row, 1), -8.0F, 8.0F) - 1);
        outputs.row(row) << value, std::max(least, value + below * spread), std::min(greatest, value + above * spread),
            spread;
    }
    return linkedOutputs(std::move(outputs), rows, parameters, interval);
}

} // namespace

VoteFormula::VoteFormula(const Context& context)
    : parameters(context.parameters), cells(alongCurves(context.features, parameters.curves)),
      votes(plainVotes(context.labels)), masses(parameters.labelShifts.rightCols(voteHeads))
{
    votes += parameters.labelShifts.leftCols(votes.cols());
}

Answers VoteFormula::answers(const Matrix& rows, double interval, int threads) const
{
    const auto count = static_cast<int>(rows.rows());
    const int shares = std::clamp(count / leastRowsPerThread, 1, std::max(1, threads));
    Matrix outputs(count, isRegression() ? Eigen::Index{NumberOutputs} : votes.cols());
    const auto work = [&](int index) {
        const fused::DenormalsAsZero flushed;
        const fused::Share share(count, shares, index);
        outputs.middleRows(share.begin, share.end - share.begin) =
            outputsOf(*this, rows.middleRows(share.begin, share.end - share.begin), interval);
    };
    std::vector<std::future<void>> others(shares - 1);
    for (int index = 1; index < shares; ++index)
        others[index - 1] = std::async(std::launch::async, work, index);
    work(0);
    for (std::future<void>& other : others)
        other.get();
    return {isRegression() ? Task::Regression : Task::Classification, std::move(outputs)};
}

Matrix VoteFormula::bendsOf(int column) const
{
    int start = columns() + 1;
    for (const PlaceGrid& grid : std::span(parameters.grids).first(column))
        start += grid.knots;
    return parameters.columnWeights.middleRows(start, parameters.grids[column].knots);
}

std::pair<float, float> VoteFormula::bounds() const
{
    if (parameters.labelRange.empty())
        return {parameters.labelKnots.front(), parameters.labelKnots.back()};
    return {std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max()};
}

} // namespace icd
