#include "core/pipeline/onnx/cell_graph.h"

#include "core/data/interpreting/categories.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/words.h"
#include "core/pipeline/onnx/date_graph.h"

namespace icd::onnx {
namespace {

Value lookedUp(const Value& texts, const std::map<std::string, float>& table, float otherwise = 0)
{
    Texts keys;
    std::vector<float> values;
    for (const auto& [key, value] : table) {
        keys.push_back(key);
        values.push_back(value);
    }
    return texts.then("LabelEncoder", {},
                      {{"keys_strings", keys}, {"values_floats", values}, {"default_float", otherwise}});
}

Texts missingSpellingsOf(const FeatureEncoding& feature)
{
    Texts spellings(missingMarkers().begin(), missingMarkers().end());
    spellings.insert(spellings.end(), feature.notation.missing.begin(), feature.notation.missing.end());
    return spellings;
}

/// A runtime can only look texts up, so the usual other spellings of each category are matched beforehand.
Value encodedCategories(const Value& texts, const FeatureEncoding& feature)
{
    Texts tried = missingSpellingsOf(feature);
    tried.insert(tried.end(), {"true", "false", "yes", "no", "1", "0"});
    tried.insert(tried.end(), feature.categories.begin(), feature.categories.end());
    std::vector<Spelling> spellings;
    for (const std::string& text : tried) {
        const std::string lower = asciiLower(text);
        std::string upper = text;
        std::ranges::transform(text, upper.begin(), [](char own) {
            return own >= 'a' && own <= 'z' ? static_cast<char>(own - 'a' + 'A') : own;
        });
        const std::string capital = upper.substr(0, 1) + lower.substr(std::min<std::size_t>(1, lower.size()));
        for (const std::string& spelling : {text, lower, upper, capital, text + ".0"})
            spellings.push_back({spelling});
    }
    const std::vector<int> codes = CategoryMatcher(feature.categories, feature.missingCode).match(spellings);
    std::map<std::string, float> table;
    for (std::size_t index = 0; index < codes.size(); ++index) {
        const std::string& text = spellings[index].text;
        const int code = std::ranges::count(feature.notation.missing, text) > 0 ? feature.missingCode : codes[index];
        for (const std::string& spaced : {text, " " + text, text + " "}) {
            if (code >= 0)
                table.emplace(spaced, feature.encode(code));
        }
    }
    for (int code = 0; code < std::ssize(feature.categories); ++code)
        table[feature.categories[code]] = feature.encode(code);
    return lookedUp(texts, table, feature.pooledCode < 0 ? 0 : feature.encode(feature.pooledCode));
}

/// As FeatureEncoding::encode does it.
Value encodedNumbers(const Value& numbers, const FeatureEncoding& feature)
{
    const Value scores = numbers.with("Sub", feature.mean).with("Div", feature.scale);
    // Neither NaN nor an infinity is within any bound.
    Value isKnown = scores.then("Abs").with(
        "LessOrEqual", feature.notation.dropsAbsurd ? absurdSpreads : std::numeric_limits<double>::max());
    for (const std::string& spelling : feature.notation.missing) {
        if (const std::optional<double> marker = parseBareNumber(spelling, '.');
            marker && feature.kind == ValueKind::Number)
            isKnown = isKnown.then("And", {numbers.with("Equal", *marker).then("Not")});
    }
    const Value bounded = scores.with("Max", -largestInput).with("Min", largestInput).as(Type::Float);
    return where(isKnown, bounded, bounded.scalar(feature.encode(std::nan(""))));
}

/// As ColumnCurve does it.
Value alongCurve(const Value& cells, const ColumnCurve& curve)
{
    Graph& graph = *cells.graph;
    const auto listOf = [&](const std::vector<float>& numbers) {
        return graph.constant(numbers, {std::ssize(numbers)});
    };
    std::vector<float> slopes;
    for (std::size_t upper = 1; upper < curve.from.size(); ++upper)
        slopes.push_back((curve.to[upper] - curve.to[upper - 1]) / (curve.from[upper] - curve.from[upper - 1]));
    const Value passed = cells.with("Unsqueeze", {{1}}).then("GreaterOrEqual", {listOf(curve.from)}).as(Type::Integer);
    const Value segment = passed.with("ReduceSum", {{1}}, {{"keepdims", std::int64_t{0}}})
                              .with("Sub", 1)
                              .with("Max", 0)
                              .with("Min", static_cast<double>(slopes.size() - 1));
    const auto own = [&](const std::vector<float>& numbers) { return listOf(numbers).then("Gather", {segment}); };
    return own(curve.to) + own(slopes) * (cells - own(curve.from));
}

/// With one more row, since a runtime cannot reshape a batch of none.
Value paddedInput(Graph& graph, const std::string& name, Type type)
{
    const Value padding =
        type == Type::Text ? graph.constant(Texts{""}, {1}) : graph.constant(std::vector{std::nan("")}, {1});
    return graph.input(name, type).then("Concat", {padding}, {{"axis", std::int64_t{0}}});
}

Value daysInput(Graph& graph, const std::string& name, const FeatureEncoding& feature)
{
    const Value texts = paddedInput(graph, name, Type::Text);
    std::map<std::string, float> missing;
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
    for (int index = 0; index < std::ssize(encoding.features); ++index) {
        const FeatureEncoding& feature = encoding.features[index];
        const std::string& name = encoding.columns[feature.column];
        Value cells = feature.isCategorical()
                          ? encodedCategories(paddedInput(graph, name, Type::Text), feature)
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
    return {joined(graph, columns), beyond.empty() ? std::nullopt : std::optional(joined(graph, beyond))};
}

} // namespace icd::onnx
