#include "core/pipeline/sql/sql_query.h"

#include "core/base/metrics/prediction_intervals.h"
#include "core/base/number_link.h"
#include "core/pipeline/export/audit.h"
#include "core/pipeline/sql/cell_steps.h"
#include "core/serving/predict/category_spellings.h"
#include "core/serving/predict/prediction_job.h"
#include <fmt/ranges.h>

namespace icd {

namespace {

using sql::Definition;

constexpr std::int64_t mostSqlCells = 100'000; // Points × features, each of which is some 200 bytes.

/// What one head sees of one column.
class HeadsView {
public:
    HeadsView(const VoteFormula& formula, int column, int head)
        : m_grid(formula.parameters.grids[column]), m_bends(formula.bendsOf(column).col(head)),
          m_weight(std::exp(formula.parameters.columnWeights(column, head)))
    {
    }

    double operator()(double cell) const
    {
        const double place = m_grid.placesUnknown && cell == 0
                                 ? m_grid.knots - 1
                                 : std::clamp((cell - m_grid.first) / m_grid.spacing, 0.0,
                                              m_grid.knots - (m_grid.placesUnknown ? 2.0 : 1.0));
        const int below = std::min(static_cast<int>(place), m_grid.knots - 2);
        return m_weight *
               (std::lerp<double>(m_bends[below], m_bends[below + 1], place - below) + (m_grid.isCategory ? 0 : cell));
    }

    std::string ofNumber(const std::string& cell) const
    {
        std::vector<double> from(m_grid.knots + 2);
        std::vector<double> to(from.size());
        for (int knot = -1; knot <= m_grid.knots; ++knot)
            to[knot + 1] = (*this)(from[knot + 1] = m_grid.first + static_cast<double>(m_grid.spacing) * knot);
        return sql::piecewiseLinear(cell, from, to);
    }

    /// `cells` has what each place in the list is encoded as.
    std::string ofCategory(const std::string& place, const std::vector<float>& cells) const
    {
        std::vector<double> edges(cells.size() - 1);
        std::iota(edges.begin(), edges.end(), 1);
        std::vector<std::string> seen(cells.size());
        std::ranges::transform(cells, seen.begin(),
                               [&](float cell) { return sql::number(static_cast<float>((*this)(cell))); });
        return fmt::format("{} * {}", sql::choice(place, edges, seen), sql::doubleOne);
    }

private:
    PlaceGrid m_grid;
    Eigen::VectorXf m_bends;
    double m_weight;
};

std::vector<float> cellsOfPlaces(const FeatureEncoding& feature, int index, const Matrix& edges)
{
    std::vector<float> cells(feature.categories.size() + 1, unlistedCellOf(feature));
    for (int code = 0; code < std::ssize(feature.categories); ++code)
        cells[code] = feature.encode(code);
    for (float& cell : cells)
        cell = edges.size() == 0 ? cell : std::min(std::max(cell, edges(LowEdge, index)), edges(HighEdge, index));
    return cells;
}

std::vector<std::string> namesOf(const char* prefix, Eigen::Index count)
{
    std::vector<std::string> names(count);
    for (int index = 0; index < count; ++index)
        names[index] = fmt::format("q.{}{}", prefix, index + 1);
    return names;
}

/// Replaces the columns of that prefix by their exponentials, scaled so that the greatest is 1. PostgreSQL fails on one
/// that underflows.
void addExponentials(sql::Steps& steps, const char* prefix, Eigen::Index count)
{
    std::vector<std::string> names = namesOf(prefix, count);
    steps.add({{"peak", fmt::format("GREATEST({}, {})", names[0], fmt::join(names, ", "))}});
    std::vector<Definition> odds(count);
    std::ranges::transform(names, odds.begin(), [](const std::string& name) {
        return Definition{name.substr(2), fmt::format("EXP(GREATEST({} - q.peak, -60))", name)};
    });
    steps.drop("peak");
    steps.add(odds);
}

/// Adds one head's tallies to the outputs.
void addHead(sql::Steps& steps, const VoteFormula& formula, const Encoding& encoding, int head)
{
    const Eigen::Index points = formula.cells.rows();
    std::vector<Definition> seen;
    Eigen::MatrixXd keys(points, formula.columns());
    for (int column = 0; column < formula.columns(); ++column) {
        const HeadsView view(formula, column, head);
        const FeatureEncoding& feature = encoding.features[column];
        const std::string cell = "q." + sql::cellName(column);
        seen.push_back({fmt::format("g{}", column + 1),
                        feature.isCategorical()
                            ? view.ofCategory(cell, cellsOfPlaces(feature, column, formula.parameters.extrapolation))
                            : view.ofNumber(cell)});
        keys.col(column) = formula.cells.col(column).cast<double>().unaryExpr(std::cref(view));
    }
    steps.add(seen);

    const auto weighted = [](std::vector<std::string> names, const Eigen::VectorXd& factors) {
        for (int index = 0; index < factors.size(); ++index)
            names[index] = fmt::format("{} * {}", sql::number(static_cast<float>(factors[index])), names[index]);
        return sql::sum(names);
    };
    std::vector<Definition> scores(points);
    for (int point = 0; point < points; ++point)
        scores[point] = {fmt::format("s{}", point + 1),
                         fmt::format("{} + {}",
                                     sql::number(formula.masses(point, head) - keys.row(point).squaredNorm() / 2),
                                     weighted(namesOf("g", keys.cols()), keys.row(point)))};
    steps.drop("g");
    steps.add(scores);
    addExponentials(steps, "s", points);

    const double gain = std::exp(formula.parameters.columnWeights(formula.columns(), head)) / voteHeads;
    std::vector<Definition> outputs(formula.votes.cols());
    for (int output = 0; output < std::ssize(outputs); ++output) {
        const std::string name = fmt::format("o{}", output + 1);
        const std::string before =
            head > 0 ? "q." + name : sql::number(formula.isRegression() ? 0 : formula.parameters.classOffsets(output));
        outputs[output] = {name,
                           fmt::format("{} + {} / {}", before,
                                       weighted(namesOf("s", points), gain * formula.votes.col(output).cast<double>()),
                                       sql::sum(namesOf("s", points)))};
    }
    steps.drop("s");
    steps.add(outputs);
}

/// As Decision::classesFor does it, and then the probabilities.
std::vector<std::string> classResults(sql::Steps& steps, const FittedContext& context)
{
    const auto classes = static_cast<int>(context.encoding.strata.size());
    const Decision& decision = context.decision;
    addExponentials(steps, "o", classes);
    const std::vector<std::string> odds = namesOf("o", classes);
    steps.add({{"total", sql::sum(odds)}});
    std::vector<Definition> merits(classes);
    for (int label = 0; label < classes; ++label) {
        std::vector<std::string> gains(decision.costs.rows());
        for (int actual = 0; actual < std::ssize(gains); ++actual)
            gains[actual] = fmt::format("{} * {}", sql::number(-decision.costs(actual, label)), odds[actual]);
        merits[label] = {fmt::format("m{}", label + 1),
                         label == decision.thresholdClass
                             ? fmt::format("CASE WHEN {} / q.total >= {} THEN 2 ELSE -1 END", odds[label],
                                           sql::number(decision.threshold))
                         : decision.thresholdClass < 0 && !gains.empty() ? sql::sum(gains)
                                                                         : odds[label]};
    }
    steps.add(merits);
    std::vector<std::string> results{fmt::format("CASE GREATEST(q.m1, {})", fmt::join(namesOf("m", classes), ", "))};
    for (int label = 0; label < classes; ++label) {
        results[0] += fmt::format(" WHEN q.m{} THEN {}", label + 1, sql::text(context.encoding.strata[label]));
        results.push_back(odds[label] + " / q.total");
    }
    results[0] += " END";
    return results;
}

/// As linkedOutputs does it, in the label's units.
std::vector<std::string> numberResults(sql::Steps& steps, const VoteFormula& formula, const FeatureEncoding& label)
{
    const ContextParameters& parameters = formula.parameters;
    const auto within = [](const std::string& value, std::pair<float, float> range) {
        return fmt::format("LEAST(GREATEST({}, {}), {})", value, sql::number(range.first), sql::number(range.second));
    };
    steps.add({{"o1", within("q.o1", formula.bounds())}, {"o2", fmt::format("EXP({} - 1)", within("q.o2", {-8, 8}))}});
    const auto [below, above] = reachOf(parameters.errorQuantiles, usualInterval);
    std::vector<std::string> results;
    for (const auto& [reach, side] : {std::pair(0.0F, 0.0F), {below, -1.0F}, {above, 1.0F}}) {
        std::string value = within(fmt::format("q.o1 + {} * q.o2", sql::number(reach)), formula.bounds());
        if (const std::vector<float>& link = parameters.logLink; !link.empty())
            value = fmt::format(
                "{0} + EXP({1}) * (1 + {2} * ({3} - q.o1))", sql::number(link[0]),
                within(fmt::format("{} + {} * q.o1", sql::number(link[1]), sql::number(link[2])), {-600, 60}),
                sql::number(link[2]), value);
        if (parameters.extrapolation.size() > 0)
            value += fmt::format(" + q.trend + {} * q.doubt", sql::number(side * reachInDoubts(usualInterval)));
        if (!parameters.labelRange.empty())
            value = within(value, {parameters.labelRange[0], parameters.labelRange[1]});
        results.push_back(fmt::format("{} + {} * ({})", sql::number(label.mean), sql::number(label.scale), value));
    }
    return results;
}

} // namespace

std::string sqlQueryOf(const Predictor& predictor, const std::vector<std::string>& kept)
{
    if (!predictor.formula())
        throw InputError("no-sql",
                         fmt::format("Only an export of vote can be written as SQL, and this one is for {}",
                                     predictor.model().title),
                         "write an ONNX file, or distil with the model vote");
    const VoteFormula& formula = *predictor.formula();
    const FittedContext& context = predictor.context();
    const Encoding& encoding = context.encoding;
    if (formula.cells.size() > mostSqlCells)
        throw InputError("no-sql", fmt::format("An export of over {} cells is too large for SQL", mostSqlCells),
                         "write an ONNX file, or distil to fewer points");
    const std::vector<OutputColumn> columns = answerColumns(encoding);
    std::vector<Definition> passed;
    std::vector<Definition> results;
    for (const std::string& name : kept) {
        passed.push_back({fmt::format("kept{}", passed.size() + 1), "q." + sql::identifier(name)});
        results.push_back({name + (std::ranges::count(columns, name, &OutputColumn::name) > 0 ? " (query)" : ""),
                           "q." + passed.back().name});
    }
    sql::Steps steps;
    sql::addCellSteps(steps, passed, encoding, formula.parameters);
    for (int head = 0; head < voteHeads; ++head)
        addHead(steps, formula, encoding, head);
    steps.drop("x");
    const std::vector<std::string> answers =
        encoding.isRegression() ? numberResults(steps, formula, *encoding.label) : classResults(steps, context);
    for (std::size_t index = 0; index < answers.size(); ++index)
        results.push_back({columns[index].name, answers[index]});
    // No user's text goes into a comment.
    return fmt::format("-- ICD Explorer {}, SQL layout 1: the weighted vote of {}, in {} heads.\n-- {}\n{}",
                       ICD_VERSION, counted(formula.cells.rows(), "point"), voteHeads, notAnonymised,
                       steps.query(results));
}

} // namespace icd
