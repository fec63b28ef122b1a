#include "core/nn/architectures/vote/vote_attention.h"

#include "core/nn/fused/bridge.h"
#include "core/nn/tensors/differentiating.h"
#include "core/simd/vote_pass.h"

namespace icd {
namespace {

enum GridRow : std::uint8_t {
    FirstKnot,
    KnotDensity,
    LastPlace,
    LastKnot,
    KnotStart,
    StraightShare,
    KnowsAll,
    GridRows
};

/// [H, m, F]
at::Tensor seenByHeads(const at::Tensor& gridTensor, const at::Tensor& weights, const at::Tensor& rows)
{
    const Tensors grid = gridTensor.unbind();
    const at::Tensor within = at::minimum(
        at::maximum((rows - grid[FirstKnot]) * grid[KnotDensity], at::zeros_like(grid[LastPlace])), grid[LastPlace]);
    const at::Tensor places = at::where(rows.abs() + grid[KnowsAll] == 0, grid[LastKnot], within);
    const at::Tensor below = at::minimum(places.floor(), grid[LastKnot] - 1);
    const at::Tensor around = at::stack({below, below + 1}) + grid[KnotStart];
    const Tensors bends = weights.index_select(0, around.flatten().to(at::kLong))
                              .view({2, rows.size(0), rows.size(1), voteHeads})
                              .unbind();
    const at::Tensor bent =
        bends[0] + (places - below).unsqueeze(2) * (bends[1] - bends[0]) + (rows * grid[StraightShare]).unsqueeze(2);
    return (bent * weights.narrow(0, 0, rows.size(1)).exp()).permute({2, 0, 1});
}

/// Its rows may lie apart.
Eigen::Map<Matrix, 0, Eigen::OuterStride<>> rowsOf(const at::Tensor& tensor)
{
    return {tensor.data_ptr<float>(), tensor.size(0), tensor.size(1), Eigen::OuterStride<>(tensor.stride(0))};
}

fused::VoteValues valuesOf(const VoteTensors& tensors)
{
    auto cells = rowsOf(tensors.cells);
    auto ofPoints = rowsOf(tensors.ofPoints);
    auto weights = rowsOf(tensors.weights);
    return {cells, ofPoints.leftCols(ofPoints.cols() - voteHeads), ofPoints.rightCols(voteHeads), weights};
}

using RowsView = Eigen::Ref<const Matrix>;

// These two turn logits into the gradients of the Targets' losses, and return those losses.

Eigen::ArrayXf toClassSlopes(Matrix& logits, const RowsView& targets, const float* offsets)
{
    for (auto row : logits.rowwise()) {
        row += Eigen::Map<const Eigen::RowVectorXf>(offsets, row.size());
        row.array() -= row.maxCoeff();
    }
    const Matrix odds = logits.array().max(-60).exp();
    const Matrix wanted = targets;
    const Matrix surprises = wanted.array() * (wanted.array().max(1e-20F).log() - logits.array());
    Eigen::ArrayXf totals(logits.rows());
    Eigen::ArrayXf losses(logits.rows());
    for (int row = 0; row < logits.rows(); ++row) {
        totals[row] = odds.row(row).sum();
        losses[row] = surprises.row(row).sum();
        logits.row(row) = odds.row(row) / totals[row] - wanted.row(row);
    }
    return losses + totals.log();
}

Eigen::ArrayXf toNumberSlopes(Matrix& logits, const RowsView& targets)
{
    const Eigen::ArrayXf errors = logits.col(0) - targets.col(0);
    const Eigen::ArrayXf logs = logits.col(1);
    const Eigen::ArrayXf spreads = (logs.max(-8).min(8) - 1).exp();
    const Eigen::ArrayXf excess = spreads - (errors.square() + targets.col(1).array()).sqrt();
    logits.col(0) = 2 * errors;
    logits.col(1) = (logs.abs() > 8).select(0, 2 * spreadWeight * excess * spreads);
    return errors.square() + spreadWeight * excess.square();
}

} // namespace

at::Tensor gridTensorOf(const std::vector<PlaceGrid>& grids, const at::TensorOptions& options)
{
    Matrix table(int{GridRows}, std::ssize(grids));
    int start = static_cast<int>(grids.size()) + 1;
    for (int column = 0; column < table.cols(); ++column) {
        const PlaceGrid& grid = grids[column];
        const auto last = static_cast<float>(grid.knots - 1);
        table.col(column) << grid.first, 1 / grid.spacing, last - (grid.placesUnknown ? 1.0F : 0.0F), last,
            static_cast<float>(std::exchange(start, start + grid.knots)), grid.isCategory ? 0.0F : 1.0F,
            grid.placesUnknown ? 0.0F : 1.0F;
    }
    return toTensor(table, options);
}

at::Tensor voteScores(const at::Tensor& grids, const VoteTensors& context, const at::Tensor& rows, bool isExact)
{
    const at::Tensor keys = seenByHeads(grids, context.weights, context.cells);
    const at::Tensor queries = seenByHeads(grids, context.weights, rows);
    const at::Tensor masses = context.ofPoints.narrow(1, -voteHeads, voteHeads).t();
    const at::Tensor scores = at::baddbmm((masses - keys.square().sum(2) / 2).unsqueeze(1), queries, keys.mT());
    return isExact ? scores - queries.square().sum(2, true) / 2 : scores;
}

at::Tensor voteLogits(const std::vector<PlaceGrid>& grids, const at::Tensor& gridTensor, const VoteTensors& context,
                      const at::Tensor& rows)
{
    const std::int64_t outputs = context.ofPoints.size(1) - voteHeads;
    if (fused::handles(rows) && !fused::needsGradient({context.cells, context.ofPoints, context.weights, rows})) {
        const at::Tensor logits = at::empty({rows.size(0), outputs}, rows.options());
        const at::Tensor queries = rows.contiguous();
        auto written = rowsOf(logits);
        fused::voteOn(grids, valuesOf(context), rowsOf(queries), written, fused::inParallel);
        return logits;
    }
    const at::Tensor gains = context.weights[rows.size(1)].exp().view({voteHeads, 1, 1}) / voteHeads;
    return voteScores(gridTensor, context, rows)
        .softmax(2)
        .bmm(context.ofPoints.narrow(1, 0, outputs) * gains)
        .sum(at::IntArrayRef{0}, false);
}

at::Tensor voteGradient(const ContextLayout& layout, const VoteTensors& context, const QueryBatch& batch,
                        const VoteTensors& gradient)
{
    if (!fused::handles(context.cells)) {
        const Differentiating differentiating;
        const VoteTensors leaves{context.cells.detach().requires_grad_(), context.ofPoints.detach().requires_grad_(),
                                 context.weights.detach().requires_grad_()};
        const at::Tensor losses = batch.target->rowLosses(
            layout.outputsOf(voteLogits(layout.grids, layout.constants[0], leaves, batch.features)), batch.labels);
        (losses * batch.weights).mean().backward();
        for (const auto part : {&VoteTensors::cells, &VoteTensors::ofPoints, &VoteTensors::weights})
            (gradient.*part).copy_((leaves.*part).grad());
        return losses.detach();
    }
    const at::Tensor losses = at::empty_like(batch.weights);
    const auto targets = rowsOf(batch.labels);
    const auto slopes = [&](Matrix& logits, int first) {
        const auto own = targets.middleRows(first, logits.rows());
        Eigen::Map<Eigen::ArrayXf>(losses.data_ptr<float>() + first, logits.rows()) =
            layout.isRegression() ? toNumberSlopes(logits, own)
                                  : toClassSlopes(logits, own, layout.parameters.classOffsets.const_data_ptr<float>());
        const Eigen::Map<const Eigen::ArrayXf> weights(batch.weights.const_data_ptr<float>() + first, logits.rows());
        logits.array().colwise() *= weights / static_cast<float>(targets.rows());
    };
    fused::voteGradient(layout.grids, valuesOf(context), rowsOf(batch.features), slopes, valuesOf(gradient),
                        fused::inParallel);
    return losses;
}

} // namespace icd
