#include "core/nn/architectures/vote/vote.h"

#include "core/nn/architectures/vote/vote_attention.h"
#include "core/nn/fused/bridge.h"
#include "core/nn/model/number_readout.h"

#include "core/base/number_link.h"
#include <numbers>

namespace icd {
namespace {

constexpr float quietMass = -2; // Against all other points together, where the new one stands.

class Vote final : public Network {
public:
    explicit Vote(Device device) : m_options(floatsOn(device)) {}

    ModelInfo info() const override
    {
        return {"vote", mostFeatures, mostClasses, 0, "none, since nothing is pretrained"};
    }
    at::TensorOptions options() const override { return m_options; }
    bool readsEmptyColumns() const override { return false; }
    bool allowsForAbsentClasses() const override { return true; }
    bool takesNumericLabels() const override { return true; }
    int tunableHeads() const override { return voteHeads; }
    int stages() const override { return 1; }

    Context adopted(Context context) const override { return withPlainVotes(std::move(context)); }

    std::int64_t activationsPerRow(const ContextLayout& layout) const override
    {
        const bool keepsScores = !fused::handles(layout.labels);
        return 8 * std::ssize(layout.grids) + layout.classes +
               (keepsScores ? voteHeads * (layout.labels.size(1) + std::ssize(layout.grids)) : 0);
    }

    Tensors constantsOf(const ContextLayout& layout) const override { return {gridTensorOf(layout.grids, m_options)}; }

    StageOutput readContext(int /*stage*/, const at::Tensor& input, const ContextLayout& layout) const override
    {
        const at::Tensor cells = input.squeeze(0).nan_to_num();
        const at::Tensor& knots = layout.parameters.labelKnots;
        const at::Tensor plain =
            layout.isRegression()
                ? knots[0] + cells.narrow(1, -1, 1) * (knots[1] - knots[0])
                : plainClassVote * (layout.labels.t() == at::arange(layout.classes, m_options)).to(m_options);
        const at::Tensor& shifts = layout.parameters.labelShifts;
        return {{},
                {cells.narrow(1, 0, std::ssize(layout.grids)).contiguous(),
                 shifts + at::pad(plain, {0, shifts.size(1) - plain.size(1)}), layout.parameters.columnWeights,
                 layout.constants[0]}};
    }

    at::Tensor logits(const ContextMemory& memory, const at::Tensor& queries,
                      const ContextLayout& layout) const override
    {
        const Tensors& own = memory[0];
        return voteLogits(layout.grids, own[3], {own[0], own[1], own[2]}, queries.squeeze(0).nan_to_num()).unsqueeze(0);
    }

private:
    at::TensorOptions m_options;
};

/// [H, m, n]
at::Tensor exactScoresAt(const Context& context, const Matrix& rows)
{
    const at::TensorOptions host = floatsOn(Device::cpu());
    const ContextParameters& parameters = context.parameters;
    const auto alongOwnCurves = [&](const Matrix& cells) {
        return toTensor(alongCurves(cells, parameters.curves), host);
    };
    return voteScores(gridTensorOf(parameters.grids, host),
                      {alongOwnCurves(context.features), toTensor(parameters.labelShifts, host),
                       toTensor(parameters.columnWeights, host)},
                      alongOwnCurves(rows), true);
}

} // namespace

Model voteModel(Device device)
{
    return Model(std::make_shared<const Vote>(device));
}

Context withPlainVotes(Context context)
{
    if (context.parameters.areForVote())
        return context;
    const int columns = context.columns();
    ContextParameters& parameters = context.parameters = {.curves = context.parameters.curves};
    parameters.grids.resize(columns);
    parameters.labelShifts = Matrix::Zero(context.size(), plainVotes(context.labels).cols() + voteHeads);
    parameters.columnWeights = Matrix::Zero(3 * columns + 1, voteHeads);
    parameters.columnWeights.topRows(columns).setConstant(std::log(3 / std::sqrt(static_cast<float>(columns))));
    if (context.isRegression())
        parameters.labelKnots = knotsAmong(context.labels.numbers(), 2);
    else
        parameters.columnWeights.row(columns).setConstant(std::numbers::ln2_v<float>);
    return context;
}

Context withQuietPoints(const Context& context, const LabelledRows& added)
{
    const ContextParameters& parameters = context.parameters;
    const at::Tensor scores = exactScoresAt(context, added.features);
    const Matrix plain = plainVotes(context.labels);
    const Matrix around = toMatrix(scores.softmax(2).mean(0)) * (plain + parameters.labelShifts.leftCols(plain.cols()));
    Context longer = context.with(added);
    longer.parameters.labelShifts.bottomRows(added.size()) << around - plainVotes(added.labels),
        toMatrix(scores.logsumexp(2).t() + quietMass);
    return longer;
}

Context withHeardPoint(const Context& context, const LabelledRows& added)
{
    Context longer = withQuietPoints(context, added);
    longer.parameters.labelShifts.bottomRightCorner(added.size(), voteHeads).array() -= quietMass;
    return longer;
}

Ballot ballotAt(const Context& context, const Matrix& rows)
{
    const ContextParameters& parameters = context.parameters;
    const Eigen::RowVectorXf gains = parameters.columnWeights.row(context.columns()).array().exp();
    const Matrix attention = toMatrix(exactScoresAt(context, withinEdges(rows, parameters)).softmax(2).mean(1));
    const Matrix plain = plainVotes(context.labels);
    Ballot ballot{gains * attention / gains.sum(),
                  gains.mean() * (plain + parameters.labelShifts.leftCols(plain.cols())), gains.mean()};
    if (parameters.classOffsets.size() > 0)
        ballot.votes.rowwise() += parameters.classOffsets.row(0);
    return ballot;
}

} // namespace icd
