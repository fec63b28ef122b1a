#include "core/pipeline/sql/cell_steps.h"

#include "core/data/interpreting/read_options.h"
#include "core/serving/predict/category_spellings.h"
#include <fmt/ranges.h>

namespace icd::sql {

namespace {

std::string listOf(const std::vector<std::string>& words)
{
    std::vector<std::string> literals(words.size());
    std::ranges::transform(words, literals.begin(), text);
    return fmt::format("({})", fmt::join(literals, ", "));
}

/// A double, a category's text, a timestamp, or a time's text. A gap is NULL, or an empty category.
std::string typedCell(const std::string& name, const FeatureEncoding& feature)
{
    const std::string column = "q." + identifier(name);
    if (feature.kind == ValueKind::Number)
        return fmt::format("{} * {}", column, doubleOne);
    std::string words = fmt::format("TRIM(COALESCE(CAST({} AS VARCHAR(10000)), ''))", column);
    if (feature.isCategorical())
        return words;
    const std::string known = fmt::format("CASE WHEN {} IN {} THEN NULL", words, listOf(missingSpellingsOf(feature)));
    if (feature.kind == ValueKind::Time)
        return fmt::format("{} ELSE {} END", known, words);
    // Each database would guess in its own way at 01/02/2024, so that is made to fail.
    return fmt::format("CAST({0} WHEN {1} LIKE '____-__' THEN {1} || '-01' WHEN {1} LIKE '____-%' THEN {1} ELSE 'Write "
                       "dates as 2031-12-31, not as ' || {1} END AS TIMESTAMP)",
                       known, words);
}

std::string daysOf(const std::string& cell, ValueKind kind)
{
    if (kind == ValueKind::Time) {
        const auto part = [&](int place) {
            return fmt::format("CAST('0' || SPLIT_PART({}, ':', {}) AS DECIMAL(12, 6))", cell, place);
        };
        return fmt::format("(3600 * {} + 60 * {} + {}) * {} / 86400", part(1), part(2), part(3), doubleOne);
    }
    const auto part = [&](const char* unit) { return fmt::format("EXTRACT({} FROM {}) * {}", unit, cell, doubleOne); };
    // With years that start in March, so that a leap day comes last.
    const std::string isEarly = fmt::format("CASE WHEN {} < 3 THEN 1 ELSE 0 END", part("MONTH"));
    return fmt::format("365 * {0} + FLOOR({0} / 4) - FLOOR({0} / 100) + FLOOR({0} / 400) + FLOOR((153 * ({1} - 3 + 12 "
                       "* {2}) + 2) / 5) + {3} - 719469 + (3600 * {4} + 60 * {5} + {6}) / 86400",
                       fmt::format("({} - {})", part("YEAR"), isEarly), part("MONTH"), isEarly, part("DAY"),
                       part("HOUR"), part("MINUTE"), part("SECOND"));
}

/// In the source's units, or a category's place.
std::string valueOf(const std::string& cell, const FeatureEncoding& feature)
{
    if (feature.part == DatePart::Weekday)
        return fmt::format("MOD(CAST(FLOOR({}) AS INTEGER) + 7000003, 7) * {}", daysOf(cell, ValueKind::Date),
                           doubleOne);
    if (feature.part != DatePart::Whole)
        return fmt::format("EXTRACT({} FROM {}) * {}", feature.part == DatePart::Hour ? "HOUR" : "MONTH", cell,
                           doubleOne);
    if (!feature.isCategorical())
        return feature.kind == ValueKind::Number ? cell : daysOf(cell, feature.kind);
    std::vector<std::vector<std::string>> spellings(feature.categories.size());
    for (const auto& [spelling, code] : spellingsOf(feature))
        spellings[code].push_back(spelling);
    std::string written = "CASE";
    for (std::size_t code = 0; code < spellings.size(); ++code)
        written +=
            spellings[code].empty() ? "" : fmt::format(" WHEN {} IN {} THEN {}", cell, listOf(spellings[code]), code);
    return fmt::format("{} ELSE {} END", written, spellings.size());
}

/// As FeatureEncoding::encode does it. Neither NULL, NaN nor an infinity is within any bound.
std::string standardised(const std::string& value, const FeatureEncoding& feature)
{
    const std::string score = fmt::format("({} - {}) / {}", value, number(feature.mean), number(feature.scale));
    std::string isKnown =
        fmt::format("ABS({}) <= {}", score, number(feature.notation.dropsAbsurd ? absurdSpreads : 1e300));
    for (const double marker : missingNumbersOf(feature))
        isKnown += fmt::format(" AND {} <> {}", value, number(marker));
    return fmt::format("CASE WHEN {0} THEN LEAST(GREATEST({1}, -{2}), {2}) ELSE {3} END", isKnown, score,
                       number(largestInput), number(feature.encode(std::nan(""))));
}

void addEdges(Steps& steps, const Encoding& encoding, const Matrix& edges)
{
    std::vector<Definition> within;
    std::vector<std::string> trends;
    std::vector<std::string> doubts;
    for (int index = 0; index < edges.cols(); ++index) {
        const FeatureEncoding& feature = encoding.features[index];
        const std::string name = cellName(index);
        const std::string cell = !feature.isCategorical()
                                     ? "q." + name
                                     : fmt::format("CASE WHEN q.{0} < {1} THEN (q.{0} - {2}) / {3} ELSE {4} END", name,
                                                   feature.categories.size(), number(feature.mean),
                                                   number(feature.scale), number(unlistedCellOf(feature)));
        const std::string bounded = fmt::format("LEAST(GREATEST({}, {}), {})", cell, number(edges(LowEdge, index)),
                                                number(edges(HighEdge, index)));
        trends.push_back(fmt::format("{} * ({} - {})", number(edges(TrendSlope, index)), cell, bounded));
        doubts.push_back(fmt::format("{} * ABS({} - {})", number(edges(DoubtSlope, index)), cell, bounded));
        if (!feature.isCategorical())
            within.push_back({name, bounded});
    }
    within.push_back({"trend", sum(trends)});
    within.push_back({"doubt", sum(doubts)});
    steps.add(within);
}

} // namespace

std::string cellName(int feature)
{
    return fmt::format("x{}", feature + 1);
}

std::string piecewiseLinear(const std::string& value, const std::vector<double>& from, const std::vector<double>& to)
{
    std::vector<std::string> pieces(from.size() - 1);
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        const double slope = (to[piece + 1] - to[piece]) / (from[piece + 1] - from[piece]);
        pieces[piece] = fmt::format("{:.9e} + {:.9e} * {}", to[piece] - slope * from[piece], slope, value);
    }
    return choice(value, std::span(from).subspan(1, from.size() - 2), pieces);
}

void addCellSteps(Steps& steps, std::vector<Definition> kept, const Encoding& encoding,
                  const ContextParameters& parameters)
{
    std::vector<Definition> values;
    std::vector<Definition> scores;
    std::vector<Definition> curved;
    for (int index = 0; index < std::ssize(encoding.features); ++index) {
        const FeatureEncoding& feature = encoding.features[index];
        const std::string raw = fmt::format("raw{}", feature.column + 1);
        const std::string name = cellName(index);
        if (feature.part == DatePart::Whole)
            kept.push_back({raw, typedCell(encoding.columns[feature.column], feature)});
        values.push_back({name, valueOf("q." + raw, feature)});
        if (!feature.isCategorical())
            scores.push_back({name, standardised("q." + name, feature)});
        if (const ColumnCurve curve = parameters.curves.empty() ? ColumnCurve() : parameters.curves[index];
            !curve.from.empty() && !feature.isCategorical())
            curved.push_back({name, piecewiseLinear("q." + name, {curve.from.begin(), curve.from.end()},
                                                    {curve.to.begin(), curve.to.end()})});
    }
    steps.add(kept);
    steps.drop("raw");
    steps.add(values);
    steps.add(scores);
    if (parameters.extrapolation.size() > 0)
        addEdges(steps, encoding, parameters.extrapolation);
    steps.add(curved);
}

} // namespace icd::sql
