#include "core/desktop/lessons/exhibit.h"
#include "core/desktop/lessons/exhibits/tree_pictures.h"

namespace icd {
namespace {

constexpr int drawnSplits = 12; // As many as a diagram has room for.
constexpr int overgrownSplits = 80;
constexpr int sweepStops = 30; // In each column.

TreeLimits limitsOf(const Choices& choices, int splits)
{
    return {std::array{Impurity::Gini, Impurity::Entropy, Impurity::ErrorRate}.at(choices.options[0]), splits};
}

DecisionTree treeOf(const LabelledRows& rows, const TreeLimits& limits)
{
    return {SortedColumns(rows.features), rows.labels.targets(), limits};
}

Predict firstSplitsOf(const DecisionTree& tree, int splits)
{
    return [&tree, splits](const Matrix& rows, const StopToken&) {
        return Answers::ofClasses(tree.predict(rows, splits));
    };
}

Sketch::Line lineOf(const Cut& cut, const Region& within, bool isNewest)
{
    const auto at = static_cast<float>(cut.threshold);
    const bool isUpright = cut.column == 0;
    return {{isUpright ? at : within.left, isUpright ? within.bottom : at},
            {isUpright ? at : within.right, isUpright ? within.top : at},
            {isNewest ? Ink::Accent : Ink::Faint},
            isNewest ? 3.5F : 1};
}

StagePicture stageOfTree(const Material& material, const DecisionTree& tree, int splits)
{
    StagePicture picture = material.stageOf(counted(splits, "split"), firstSplitsOf(tree, splits), true);
    const std::vector<Region> regions = regionsOf(tree, material.region());
    for (std::size_t index = 0; index < regions.size(); ++index) {
        if (const TreeNode& node = tree.nodes()[index]; DecisionTree::isSplit(node, splits))
            picture.sketch.lines.push_back(lineOf(node.cut, regions[index], node.left == 2 * splits - 1));
    }
    return picture;
}

/// Every candidate of both columns.
std::array<std::vector<Cut>, 2> cutsOf(const LabelledRows& rows, const TreeLimits& limits)
{
    const SortedColumns columns(rows.features);
    return {candidateCuts(columns, 0, rows.labels.targets(), limits),
            candidateCuts(columns, 1, rows.labels.targets(), limits)};
}

/// One for each column, along that axis of the stage and in its units.
std::vector<Chart> cutsCharts(const std::array<std::vector<Cut>, 2>& cuts, const Cut& marked, const Material& material)
{
    const Region& region = material.region();
    Chart both;
    for (const std::vector<Cut>& ofColumn : cuts) {
        Series& curve = both.series.emplace_back();
        for (const Cut& cut : ofColumn)
            curve.add(cut.threshold, cut.impurity);
    }
    std::vector<Chart> charts;
    for (const int column : {0, 1}) {
        Chart& chart = charts.emplace_back(
            Chart{"threshold on " + printable(material.encoding().featureName(column), 24),
                  "impurity",
                  {both.series[column]},
                  column == 0 ? std::pair(region.left, region.right) : std::pair(region.bottom, region.top),
                  both.range(1)});
        chart.units[0] = material.encoding().features[column];
        if (marked.column == column)
            chart.series.push_back({{}, {Ink::Accent}, Series::Style::Dots, {marked.threshold}, {marked.impurity}});
    }
    return charts;
}

LabelledRows rowsOfNode(const LabelledRows& rows, const DecisionTree& tree, int node)
{
    constexpr float far = std::numeric_limits<float>::infinity();
    const Region region = regionsOf(tree, {-far, far, -far, far})[node];
    std::vector<int> inside = indices(rows.size());
    std::erase_if(inside, [&](int row) {
        const auto cells = rows.features.row(row);
        return cells[0] <= region.left || cells[0] > region.right || cells[1] <= region.bottom || cells[1] > region.top;
    });
    return rows.pick(inside);
}

Reel growTree(Material& material, const Choices& choices)
{
    const TreeLimits limits = limitsOf(choices, drawnSplits);
    const DecisionTree tree = treeOf(material.training(), limits);
    const auto slide = [&material, limits, tree](int splits) {
        const std::vector<TreeNode>& nodes = tree.nodes();
        const auto newest = splits == 0 ? nodes.begin() : std::ranges::find(nodes, 2 * splits - 1, &TreeNode::left);
        const auto cuts =
            cutsOf(rowsOfNode(material.training(), tree, static_cast<int>(newest - nodes.begin())), limits);
        std::string finding = splits == 0
                                  ? fmt::format("One leaf holds all {} rows, at an impurity of {}.", newest->rows,
                                                decimalText(newest->impurity))
                                  : fmt::format("The best of {}, {}, takes these {} rows from an impurity of {} to {}.",
                                                counted(std::ssize(cuts[0]) + std::ssize(cuts[1]), "threshold"),
                                                cutText(newest->cut, material.encoding()), newest->rows,
                                                decimalText(newest->impurity), decimalText(newest->cut.impurity));
        if (splits == tree.splits() && splits < drawnSplits)
            finding += " No split lowers it further.";
        return Slide{fmt::format("split {} of {}", splits, tree.splits()),
                     finding,
                     {stageOfTree(material, tree, splits)},
                     treeDiagram(tree, splits, material.encoding()),
                     cutsCharts(cuts, splits == 0 ? Cut() : newest->cut, material)};
    };
    return {tree.splits() + 1, 1, slide};
}

Reel sweepRoot(Material& material, const Choices& choices)
{
    const auto cuts = cutsOf(material.training(), limitsOf(choices, 1));
    const auto slide = [&material, cuts](int stop) {
        // The first column's cuts, then the second's, and at last the best of them all.
        auto seen = cuts;
        for (int column = 0; column < 2; ++column) {
            const int stops = std::clamp(stop + 1 - column * sweepStops, 0, sweepStops);
            seen.at(column).resize((cuts.at(column).size() * stops + sweepStops - 1) / sweepStops);
        }
        std::vector<Cut> all = seen[0];
        all.insert(all.end(), seen[1].begin(), seen[1].end());
        if (all.empty())
            return Slide{"", "This column has a single value, and so no threshold.", {material.stage()}};
        const Cut best = std::ranges::min(all, {}, &Cut::impurity);
        const Cut marked = stop == 2 * sweepStops ? best : all.back();
        StagePicture picture = material.stage();
        picture.sketch.lines.push_back(lineOf(marked, material.region(), true));
        const auto left = (material.training().features.col(marked.column).array() <= marked.threshold).count();
        return Slide{fmt::format("{} tried", counted(std::ssize(all), "threshold")),
                     fmt::format("At {}, {} rows on one side and {} on the other give {}. The lowest so far is {}.",
                                 cutText(marked, material.encoding()), left, material.training().size() - left,
                                 decimalText(marked.impurity), decimalText(best.impurity)),
                     {picture},
                     {},
                     cutsCharts(seen, marked, material)};
    };
    return {2 * sweepStops + 1, 8, slide};
}

Reel overgrowTree(Material& material, const Choices& choices)
{
    const DecisionTree tree = treeOf(material.training(), limitsOf(choices, overgrownSplits));
    Chart chart{"splits", "accuracy", {{"training rows", {Ink::Faint}}, {"test rows", {Ink::Accent}}}};
    chart.xRange = {0, std::max(1, tree.splits())};
    const auto slide = [&material, tree, chart](int splits) mutable {
        const LabelledRows& rows = material.training();
        chart.series[0].add(
            splits, score(Answers::ofClasses(tree.predict(rows.features, splits)), rows.labels).classes().accuracy);
        chart.series[1].add(splits, material.testAccuracy(firstSplitsOf(tree, splits)));
        return Slide{fmt::format("split {} of {}", splits, tree.splits()),
                     fmt::format("Accuracy is {} on the training rows, and {} on test rows.",
                                 decimalText(chart.series[0].y.back()), decimalText(chart.series[1].y.back())),
                     {stageOfTree(material, tree, splits)},
                     {},
                     {chart}};
    };
    return {tree.splits() + 1, 8, slide};
}

Reel growRegressionTree(Material& material, const Choices& /*choices*/)
{
    const CurveProblem problem(material);
    const DecisionTree tree(SortedColumns(problem.inputs), problem.targets, {Impurity::SquaredError, drawnSplits});
    const auto slide = [&material, problem, tree](int splits) {
        const FeatureEncoding& height = material.encoding().features[1];
        const double error = (tree.predict(problem.inputs, splits) - problem.targets).array().square().mean();
        return Slide{fmt::format("split {} of {}", splits, tree.splits()),
                     fmt::format("The mean squared error is {}.", numberText(error * height.scale * height.scale, 3)),
                     {problem.stageOf([&](const Matrix& across) { return tree.predict(across, splits); })},
                     treeDiagram(tree, splits, material.encoding(), &height)};
    };
    return {tree.splits() + 1, 1, slide};
}

} // namespace

Exhibits treeExhibits()
{
    const Dial impurity{"Impurity", "How the tree measures a mix of classes.", {"Gini", "entropy", "error rate"}};
    return {{"tree", growTree, {impurity}},
            {"sweep", sweepRoot, {impurity}},
            {"overgrown-tree", overgrowTree, {impurity}},
            {"regression-tree", growRegressionTree}};
}

} // namespace icd
