#include "core/pipeline/onnx/onnx_model.h"

#include "core/base/json.h"
#include "core/base/number_link.h"
#include "core/pipeline/export/audit.h"
#include "core/pipeline/onnx/cell_graph.h"
#include "core/pipeline/onnx/tracing/network_graph.h"
#include "core/pipeline/onnx/vote_graph.h"

namespace icd {
namespace {

/// As Decision::classesFor does it.
onnx::Value decided(const onnx::Value& probabilities, const Decision& decision, int classes)
{
    onnx::Graph& graph = *probabilities.graph;
    const auto leader = [](const onnx::Value& scores) {
        return scores.then("ArgMax", {}, {{"axis", std::int64_t{1}}, {"keepdims", std::int64_t{0}}});
    };
    if (decision.thresholdClass >= 0) {
        const onnx::Value own = graph.constant(onnx::Integers{decision.thresholdClass}, {});
        std::vector<float> handicaps(classes);
        handicaps[decision.thresholdClass] = 2;
        const onnx::Value share =
            probabilities.then("Gather", {own}, {{"axis", std::int64_t{1}}}).as(onnx::Type::Double);
        return where(share.with("GreaterOrEqual", decision.threshold), own,
                     leader(probabilities - graph.constant(handicaps, {classes})));
    }
    const Matrix gains = -decision.costs;
    if (gains.size() == 0)
        return leader(probabilities);
    return leader(probabilities.then(
        "MatMul", {graph.constant(std::vector(gains.data(), gains.data() + gains.size()), {classes, classes})}));
}

/// As linkedOutputs does it, but for the spread.
onnx::Value linked(const onnx::Value& outputs, const std::optional<onnx::Value>& beyond,
                   const ContextParameters& parameters)
{
    onnx::Graph& graph = *outputs.graph;
    onnx::Value numbers = outputs.with("Slice", {{0}, {PredictedSpread}, {1}});
    if (const std::vector<float>& link = parameters.logLink; !link.empty()) {
        const onnx::Value logs = outputs.with("Slice", {{0}, {1}, {1}});
        const onnx::Value heights = logs.with("Mul", link[2]).with("Add", link[1]).with("Min", 60).then("Exp");
        numbers = heights.with("Add", link[0]) + heights.with("Mul", link[2]) * (numbers - logs);
    }
    if (beyond) {
        const auto times = [&](const onnx::Value& cells, ExtrapolationRow row) {
            const auto slopes = parameters.extrapolation.row(row);
            return cells.then("MatMul",
                              {graph.constant(std::vector(slopes.begin(), slopes.end()), {slopes.size(), 1})});
        };
        const float reach = reachInDoubts(usualInterval);
        numbers = numbers + times(*beyond, TrendSlope) +
                  times(beyond->then("Abs"), DoubtSlope) * graph.constant(std::vector{0.0F, -reach, reach}, {3});
    }
    const std::vector<float>& range = parameters.labelRange;
    return range.empty() ? numbers : numbers.with("Max", range[0]).with("Min", range[1]);
}

} // namespace

std::string onnxModelOf(const Predictor& predictor)
{
    const FittedContext& context = predictor.context();
    const Encoding& encoding = context.encoding;
    const int classes = context.points.labels.classCount();
    onnx::Texts inputs(encoding.features.size());
    std::ranges::transform(encoding.features, inputs.begin(),
                           [&](const FeatureEncoding& own) { return encoding.columns[own.column]; });
    onnx::Graph graph(inputs);
    const onnx::EncodedInputs encoded = onnx::encodedInputs(graph, encoding, context.points.parameters);
    onnx::Value answers = predictor.formula()
                              ? onnx::answersOf(encoded.rows, *predictor.formula())
                              : onnx::answersOf(encoded.rows, predictor.prepared(), context.points.columns());
    if (encoding.isRegression())
        answers = linked(answers, encoded.beyond, context.points.parameters);
    answers = answers.with("Slice", {{0}, {-1}, {0}});
    if (encoding.isRegression()) {
        const onnx::Value numbers =
            answers.as(onnx::Type::Double).with("Mul", encoding.label->scale).with("Add", encoding.label->mean);
        for (const auto& [name, column] :
             {std::pair("prediction", PredictedValue), {"lower", LowerEnd}, {"upper", UpperEnd}})
            graph.output(
                numbers.then("Gather", {graph.constant(onnx::Integers{column}, {})}, {{"axis", std::int64_t{1}}}), name,
                onnx::Type::Double, 0);
    } else {
        graph.output(
            graph.constant(encoding.classes(), {classes}).then("Gather", {decided(answers, context.decision, classes)}),
            "prediction", onnx::Type::Text, 0);
        graph.output(answers, "probabilities", onnx::Type::Float, classes);
    }

    onnx::Value unknown =
        encoded.rows.with("ReduceMax", {{1}}, {{"keepdims", std::int64_t{0}}}).with("Mul", 0).as(onnx::Type::Integer);
    for (const onnx::Value& isUnknown : encoded.unknown)
        unknown = unknown + isUnknown.as(onnx::Type::Integer);
    graph.output(unknown.with("Slice", {{0}, {-1}, {0}}), "unknown_categories", onnx::Type::Integer, 0);
    return graph.model({{"icd_version", "2"},
                        {encoding.isRegression() ? "interval" : "classes",
                         encoding.isRegression() ? numberText(usualInterval) : jsonText(encoding.classes())},
                        {"label", encoding.columns[encoding.labelColumn]},
                        {"model", predictor.model().title},
                        {"attribution", predictor.model().attribution()},
                        {"privacy", notAnonymised}});
}

} // namespace icd
