#include "core/pipeline/onnx/onnx_model.h"

#include "core/base/json.h"
#include "core/pipeline/export/audit.h"
#include "core/pipeline/onnx/cell_graph.h"
#include "core/pipeline/onnx/tracing/network_graph.h"

namespace icd {
namespace {

constexpr const char* onnxLayoutVersion = "1";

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
    const onnx::Value answers = onnx::answersOf(onnx::encodedInputs(graph, encoding, context.points.parameters.curves),
                                                predictor.prepared(), context.points.columns());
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
    return graph.model({{"icd_version", onnxLayoutVersion},
                        {encoding.isRegression() ? "interval" : "classes",
                         encoding.isRegression() ? numberText(usualInterval) : jsonText(encoding.classes())},
                        {"label", encoding.columns[encoding.labelColumn]},
                        {"model", predictor.model().title},
                        {"attribution", predictor.model().attribution()},
                        {"privacy", notAnonymised}});
}

} // namespace icd
