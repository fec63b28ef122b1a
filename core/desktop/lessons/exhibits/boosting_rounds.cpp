#include "core/compare/baselines/boosted_trees.h"
#include "core/desktop/lessons/exhibit.h"
#include "core/desktop/lessons/exhibits/tree_pictures.h"
#include "core/learners/boosting.h"

namespace icd {
namespace {

constexpr int shownRounds = 40;
constexpr int weakLeafRows = 3;

int weakSplitsOf(const Choices& choices)
{
    return (2 << choices.options[0]) - 1;
}

Chart lossChart(const std::string& label, std::vector<Series> series)
{
    return {"round", label, std::move(series), std::pair(0, shownRounds)};
}

/// `unit` is the loss's.
std::string roundFinding(const Boosting& boosting, double unit = 1)
{
    return fmt::format("{} The training loss is {}.",
                       boosting.rounds().empty() ? "F₀ is the best constant."
                                                 : fmt::format("The line search chose α = {}.",
                                                               decimalText(boosting.rounds().back().step, 2)),
                       numberText(unit * boosting.loss(), 4));
}

/// Its probabilities as they are now. It must outlive the result.
Predict predictionOf(const Boosting& boosting)
{
    return [&boosting](const Matrix& rows, const StopToken&) {
        return Answers::ofClasses(
            boosting.predictionsOf(boosting.scores(rows, static_cast<int>(boosting.rounds().size()))));
    };
}

Boosting boostingOfClasses(const Material& material, const Choices& choices)
{
    return {material.training().features, material.training().labels.targets(), Loss::Log, weakSplitsOf(choices),
            weakLeafRows};
}

Reel boostCurve(Material& material, const Choices& choices)
{
    const CurveProblem problem(material);
    Boosting boosting(problem.inputs, problem.targets, Loss::Squared, weakSplitsOf(choices), weakLeafRows);
    const double reach = 1.1 * boosting.residuals().cwiseAbs().maxCoeff() + 1e-3;
    const std::vector<FeatureEncoding>& features = material.encoding().features;
    const double unit = features[1].scale * features[1].scale;
    const Chart empty{
        printable(material.encoding().featureName(0), 24), "residual", {}, {}, std::pair(-reach, reach), {},
        {features[0], {.scale = features[1].scale}}};
    const auto slide = [problem, boosting, unit, chart = empty,
                        losses = lossChart("training loss", {{}})](int round) mutable {
        const Matrix residuals = boosting.residuals();
        StagePicture picture = problem.stageOf([&](const Matrix& across) { return boosting.scores(across, round); });
        Series dots{"residuals", Ink::ofClass(0, 0.7F), Series::Style::Dots};
        dots.isOfRows = true;
        for (Eigen::Index row = 0; row < residuals.rows(); ++row) {
            const Eigen::Vector2f place(problem.inputs(row), problem.targets(row));
            picture.rowSketch.lines.push_back(
                {place, place - Eigen::Vector2f(0, residuals(row)), {Ink::Faint, 0.5F}, 1});
            dots.add(place.x(), residuals(row));
        }
        losses.series[0].add(round, unit * boosting.loss());
        const std::string finding = roundFinding(boosting, unit);

        boosting.addRound();
        Series next{"the next tree", {Ink::Accent}};
        for (const float across :
             Eigen::VectorXf::LinSpaced(200, problem.rows.region.left, problem.rows.region.right).eval())
            next.add(across, boosting.rounds().back().tree.predict(Matrix{{across}})(0));
        chart.series = {dots, next};
        return Slide{fmt::format("round {} of {}", round, shownRounds), finding, {picture}, {}, {chart, losses}};
    };
    return {shownRounds + 1, 3, slide};
}

Reel boostClasses(Material& material, const Choices& choices)
{
    const auto slide = [&material, boosting = boostingOfClasses(material, choices),
                        losses = lossChart("training loss", {{}})](int round) mutable {
        if (round > 0)
            boosting.addRound();
        const LabelledRows& rows = material.training();
        const Matrix residuals = boosting.residuals();
        StagePicture picture = material.stageOf(counted(round, "tree"), predictionOf(boosting), true);
        constexpr int bins = 20;
        Series counts{{}, {Ink::Accent}, Series::Style::Bars, {}, {}, 0.9 / bins};
        for (int bin = 0; bin < bins; ++bin)
            counts.add((bin + 0.5) / bins, 0);
        for (int row = 0; row < rows.size(); ++row) {
            const float missing = residuals(row, rows.labels.classes()[row]);
            ++counts.y[std::clamp(static_cast<int>(missing * bins), 0, bins - 1)];
            if (missing > 0.15F && row < 400) // More rings would hide the rows.
                picture.rowSketch.dots.push_back(
                    {rows.features.row(row).transpose(), {Ink::Plain, 0.6F}, 14 * missing});
        }
        losses.series[0].add(round, boosting.loss());
        const Chart chart{"residual: 1 − p(true class)", "rows", {counts}, std::pair(0, 1), std::pair(0, rows.size())};
        return Slide{
            fmt::format("round {} of {}", round, shownRounds), roundFinding(boosting), {picture}, {}, {chart, losses}};
    };
    return {shownRounds + 1, 3, slide};
}

Reel raceXgboost(Material& material, const Choices& choices)
{
    const LabelledRows& rows = material.training();
    const auto slide = [&material, boosting = boostingOfClasses(material, choices),
                        xgboost = fitTreeRounds(TreeRecipe::Defaults, rows, rows, material.seed()),
                        losses = lossChart("loss on test rows", {{"plain boosting"}, {"XGBoost", {Ink::Accent}}})](
                           int index) mutable {
        boosting.addRound();
        const std::array both{predictionOf(boosting), xgboost.at(index)};
        for (std::size_t side = 0; side < both.size(); ++side)
            losses.series[side].add(index + 1,
                                    score(both.at(side)(material.test().features, {}), material.test().labels).loss());
        return Slide{fmt::format("round {} of {}", index + 1, shownRounds),
                     fmt::format("On test rows the loss is {} for plain boosting, and {} for XGBoost.",
                                 decimalText(losses.series[0].y.back()), decimalText(losses.series[1].y.back())),
                     {material.stageOf("Plain boosting", both[0], true), material.stageOf("XGBoost", both[1], true)},
                     {},
                     {losses}};
    };
    return {shownRounds, 3, slide};
}

} // namespace

Exhibits boostingExhibits()
{
    const Dial leaves{"Leaves per tree", "How weak each round's tree is.", {"2", "4", "8", "16"}, 1, true};
    return {{"boosted-curve", boostCurve, {leaves}},
            {"boosted-classes", boostClasses, {leaves}},
            {"xgboost", raceXgboost, {leaves}}};
}

} // namespace icd
