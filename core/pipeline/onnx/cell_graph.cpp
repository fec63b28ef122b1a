#include "core/pipeline/onnx/cell_graph.h"

#include "core/data/interpreting/read_options.h"
#include "core/pipeline/onnx/date_graph.h"
#include "core/serving/predict/category_spellings.h"

namespace icd::onnx {
namespace {

/// -1 for a text that is not listed.
Value lookedUp(const Value& texts, const std::map<std::string, int>& table)
{
    Texts keys;
    Integers values;
    for (const auto& [key, value] : table) {
        keys.push_back(key);
        values.push_back(value);
    }
    return texts.then("LabelEncoder", {}, {{"keys_strings", keys}, {"values_int64s", values}});
}

/// It adds to `unknown` whether each is none of the categories.
Value encodedCategories(const Value& texts, const FeatureEncoding& feature, std::vector<Value>& unknown)
{
    const Value trimmed = texts.then("StringSplit", {}, {{"maxsplit", std::int64_t{0}}}).with("Reshape", {{-1}});
    const Value codes = lookedUp(trimmed, spellingsOf(feature));
    const Value isUnknown = unknown.emplace_back(codes.with("Less", 0));
    const Value cells = codes.as(Type::Double).with("Sub", feature.mean).with("Div", feature.scale).as(Type::Float);
    return where(isUnknown, cells.scalar(unlistedCellOf(feature)), cells);
}

/// As FeatureEncoding::encode does it.
Value encodedNumbers(const Value& numbers, const FeatureEncoding& feature)
{
    const Value scores = numbers.with("Sub", feature.mean).with("Div", feature.scale);
    // Neither NaN nor an infinity is within any bound.
    Value isKnown = scores.then("Abs").with(
        "LessOrEqual", feature.notation.dropsAbsurd ? absurdSpreads : std::numeric_limits<double>::max());
    for (const double marker : missingNumbersOf(feature))
        isKnown = isKnown.then("And", {numbers.with("Equal", marker).then("Not")});
    const Value bounded = scores.with("Max", -largestInput).with("Min", largestInput).as(Type::Float);
    return where(isKnown, bounded, bounded.scalar(feature.encode(std::nan(""))));
}

/// As ColumnCurve does it.
Value alongCurve(const Value& cells, const ColumnCurve& curve)
{
    Graph& graph = *cells.graph;
    const Value from = graph.constant(curve.from, {std::ssize(curve.from)});
    const Value to = graph.constant(curve.to, {std::ssize(curve.to)});

    const Value passed = cells.with("Unsqueeze", {{1}}).then("GreaterOrEqual", {from}).as(Type::Integer);
    const Value segment = passed.with("ReduceSum", {{1}}, {{"keepdims", std::int64_t{0}}})
                              .with("Sub", 1)
                              .with("Max", 0)
                              .with("Min", static_cast<double>(curve.from.size() - 2));
    const Value next = segment.with("Add", 1);
    const Value start = from.then("Gather", {segment});
    const Value level = to.then("Gather", {segment});
    return level + (to.then("Gather", {next}) - level) / (from.then("Gather", {next}) - start) * (cells - start);
}

/// With one more row, since a runtime cannot reshape a batch of none.
Value paddedInput(Graph& graph, const std::string& name, Type type)
{
    const Value padding =
        type == Type::Text ? graph.constant(Texts{"?"}, {1}) : graph.constant(std::vector{std::nan("")}, {1});
    return graph.input(name, type).then("Concat", {padding}, {{"axis", std::int64_t{0}}});
}

Value daysInput(Graph& graph, const std::string& name, const FeatureEncoding& feature)
{
    const Value texts = paddedInput(graph, name, Type::Text);
    std::map<std::string, int> missing;
    for (const std::string& spelling : missingSpellingsOf(feature))
        missing[spelling] = 1;
    return daysOf(texts, name, lookedUp(texts, missing).with("Greater", 0), feature);
}

Value joined(Graph& graph, std::vector<Value> columns)
{
    for (Value& column : columns)
        column = column.with("Unsqueeze", {{1}});
    return graph.add("Concat", columns, {{"axis", std::int64_t{1}}});
}

} // namespace

EncodedInputs encodedInputs(Graph& graph, const Encoding& encoding, const ContextParameters& parameters)
{
    std::vector<Value> columns;
    std::vector<Value> beyond;
    Value days;
    std::vector<Value> unknown;
    for (int index = 0; index < std::ssize(encoding.features); ++index) {
        const FeatureEncoding& feature = encoding.features[index];
        const std::string& name = encoding.columns[feature.column];
        Value cells = feature.isCategorical()
                          ? encodedCategories(paddedInput(graph, name, Type::Text), feature, unknown)
                          : encodedNumbers(feature.part != DatePart::Whole     ? partOf(days, feature.part)
                                           : feature.kind == ValueKind::Number ? paddedInput(graph, name, Type::Double)
                                                                               : days = daysInput(graph, name, feature),
                                           feature);
        if (const Matrix& own = parameters.extrapolation; own.size() > 0) {
            const Value within = cells.with("Max", own(LowEdge, index)).with("Min", own(HighEdge, index));
            beyond.push_back(cells - within);
            cells = within;
        }
        const bool hasCurve = !parameters.curves.empty() && !parameters.curves[index].from.empty();
        columns.push_back(hasCurve ? alongCurve(cells, parameters.curves[index]) : cells);
    }
    return {joined(graph, columns), beyond.empty() ? std::nullopt : std::optional(joined(graph, beyond)), unknown};
}

} // namespace icd::onnx
