#include "core/pipeline/onnx/vote_graph.h"

#include "core/base/metrics/prediction_intervals.h"

#include <utility>

namespace icd::onnx {
namespace {

Value matrixIn(Graph& graph, const Matrix& matrix)
{
    return graph.constant(std::vector(matrix.data(), matrix.data() + matrix.size()), {matrix.rows(), matrix.cols()});
}

/// [knots of all columns, H]. A number's bends are most of the file, and small, so 16 bits hold each to 1e-5.
Value bendsIn(Graph& graph, const VoteFormula& formula)
{
    std::vector<Value> parts;
    for (int column = 0; column < formula.columns(); ++column) {
        const Matrix bends = formula.bendsOf(column);
        const float unit = bends.cwiseAbs().maxCoeff() / std::numeric_limits<std::int16_t>::max();
        if (formula.parameters.grids[column].isCategory || bends.rows() < 32 || unit == 0) {
            parts.push_back(matrixIn(graph, bends));
            continue;
        }
        std::vector<std::int16_t> steps(bends.size());
        std::transform(bends.data(), bends.data() + bends.size(), steps.begin(),
                       [&](float bend) { return std::lround(bend / unit); });
        parts.push_back(graph.constant(steps, {bends.rows(), voteHeads}).as(Type::Float).with("Mul", unit));
    }
    return graph.add("Concat", parts, {{"axis", std::int64_t{0}}});
}

/// [H, m, F]
Value seenIn(const Value& rows, const Value& bends, const VoteFormula& formula)
{
    Graph& graph = *rows.graph;
    const auto ofGrids = [&](const auto& valueOf) {
        std::vector<float> values(formula.columns());
        std::ranges::transform(formula.parameters.grids, values.begin(), valueOf);
        return graph.constant(values, {formula.columns()});
    };
    const Value last = ofGrids([](const PlaceGrid& grid) { return grid.knots - 1; });
    const Value hasUnknown = ofGrids([](const PlaceGrid& grid) { return grid.placesUnknown; });
    const Value within = ((rows - ofGrids(&PlaceGrid::first)) / ofGrids(&PlaceGrid::spacing))
                             .with("Max", 0)
                             .then("Min", {last - hasUnknown});
    const Value places = where(rows.with("Equal", 0).then("And", {hasUnknown.with("Equal", 1)}), last, within);
    const Value below = places.then("Floor").then("Min", {last.with("Sub", 1)});
    int start = 0;
    const Value knots = (below + ofGrids([&](const PlaceGrid& grid) {
                             return std::exchange(start, start + grid.knots);
                         })).as(Type::Integer);
    const Value low = bends.then("Gather", {knots});
    const Value rise = bends.then("Gather", {knots.with("Add", 1)}) - low;
    const Value straight = rows * ofGrids([](const PlaceGrid& grid) { return !grid.isCategory; });
    const Value bent = low + (places - below).with("Unsqueeze", {{2}}) * rise + straight.with("Unsqueeze", {{2}});
    return (bent * matrixIn(graph, formula.parameters.columnWeights.topRows(formula.columns()).array().exp()))
        .then("Transpose", {}, {{"perm", Integers{2, 0, 1}}});
}

} // namespace

Value answersOf(const Value& rows, const VoteFormula& formula)
{
    Graph& graph = *rows.graph;
    const ContextParameters& parameters = formula.parameters;
    const Value bends = bendsIn(graph, formula);
    const Value keys =
        seenIn(matrixIn(graph, formula.cells), bends, formula).then("Transpose", {}, {{"perm", Integers{0, 2, 1}}});
    const Value biases = matrixIn(graph, formula.masses.transpose()).with("Unsqueeze", {{1}}) -
                         (keys * keys).with("ReduceSum", {{1}}).with("Div", 2);
    const Value gains =
        matrixIn(graph, parameters.columnWeights.row(formula.columns()).transpose().array().exp() / voteHeads)
            .with("Unsqueeze", {{1}});
    const Value tallies = (seenIn(rows, bends, formula).then("MatMul", {keys}) + biases)
                              .then("Softmax")
                              .then("MatMul", {matrixIn(graph, formula.votes)});
    const Value outputs = (tallies * gains).with("ReduceSum", {{0}}, {{"keepdims", std::int64_t{0}}});
    if (!formula.isRegression())
        return (outputs + matrixIn(graph, parameters.classOffsets)).then("Softmax");
    const auto bounded = [&](const Value& value) {
        return value.with("Max", formula.bounds().first).with("Min", formula.bounds().second);
    };
    const auto [below, above] = reachOf(parameters.errorQuantiles, usualInterval);
    const Value spreads =
        outputs.with("Slice", {{1}, {2}, {1}}).with("Max", -8).with("Min", 8).with("Sub", 1).then("Exp");
    return bounded(bounded(outputs.with("Slice", {{0}, {1}, {1}})) +
                   spreads * graph.constant(std::vector{0.0F, below, above}, {3}));
}

} // namespace icd::onnx
