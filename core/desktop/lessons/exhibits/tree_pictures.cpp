#include "core/desktop/lessons/exhibits/tree_pictures.h"

namespace icd {
namespace {

constexpr int mostCurveRows = 300;
constexpr float bandWidth = 0.15F; // In standard deviations, as is the gap.
constexpr float bandGap = 0.4F;

/// Whether rows of the same class lie above this one, beyond a gap. Two bands would have no one height to predict.
bool isUnderAnotherBand(const Matrix& places, int row)
{
    std::vector<float> above{places(row, 1)};
    for (const auto other : places.rowwise()) {
        if (std::abs(other[0] - places(row, 0)) < bandWidth && other[1] > places(row, 1))
            above.push_back(other[1]);
    }
    std::ranges::sort(above);
    return std::ranges::adjacent_find(above, [](float low, float high) { return high - low > bandGap; }) != above.end();
}

struct TreeLayout {
    /// Across in leaves, and down in levels.
    std::vector<Eigen::Vector2f> places;
    float leaves = 0;
    float depth = 0;

    TreeLayout(const DecisionTree& tree, int splits) : places(2 * splits + 1) { place(tree, splits, 0, 0); }

    float place(const DecisionTree& tree, int splits, int index, float level)
    {
        const TreeNode& node = tree.nodes()[index];
        float across = leaves + 0.5F;
        if (DecisionTree::isSplit(node, splits)) {
            across = place(tree, splits, node.left, level + 1) / 2;
            across += place(tree, splits, node.left + 1, level + 1) / 2;
        } else {
            ++leaves;
        }
        depth = std::max(depth, level);
        places[index] = {across, level};
        return across;
    }
};

std::string roughText(const FeatureEncoding& feature, double encoded)
{
    const auto value = static_cast<float>(encoded);
    if (feature.kind != ValueKind::Number) // A threshold between two categories is named by the lower.
        return printable(feature.briefText(feature.isCategorical() ? value - 0.49F / feature.scale : value), 12);
    return decimalText(feature.decode(value), std::clamp(static_cast<int>(2.7 - std::log10(feature.scale)), 0, 12));
}

} // namespace

std::string cutText(const Cut& cut, const Encoding& encoding)
{
    return fmt::format("{} ≤ {}", printable(encoding.featureName(cut.column), 12),
                       roughText(encoding.features[cut.column], cut.threshold));
}

std::vector<Region> regionsOf(const DecisionTree& tree, const Region& whole)
{
    std::vector<Region> regions(tree.nodes().size(), whole);
    for (std::size_t index = 0; index < regions.size(); ++index) {
        const TreeNode& node = tree.nodes()[index];
        if (node.left < 0)
            continue;
        Region& low = regions[node.left] = regions[index];
        Region& high = regions[node.left + 1] = regions[index];
        (node.cut.column == 0 ? low.right : low.top) = static_cast<float>(node.cut.threshold);
        (node.cut.column == 0 ? high.left : high.bottom) = static_cast<float>(node.cut.threshold);
    }
    return regions;
}

Sketch treeDiagram(const DecisionTree& tree, int splits, const Encoding& encoding, const FeatureEncoding* target)
{
    const TreeLayout layout(tree, splits);
    const float column = 1 / std::max(layout.leaves, 6.0F);
    const float level = 1 / std::max(layout.depth + 1, target != nullptr ? 8.0F : 5.0F);
    const auto centreOf = [&](int index) {
        const Eigen::Vector2f& place = layout.places[index];
        return Eigen::Vector2f(0.5F + (place.x() - layout.leaves / 2) * column, 1 - (place.y() + 0.5F) * level);
    };
    Sketch sketch;
    for (int index = 0; index < std::ssize(layout.places); ++index) {
        const TreeNode& node = tree.nodes()[index];
        if (!DecisionTree::isSplit(node, splits)) {
            int winner = 0;
            const float share = node.mean.maxCoeff(&winner);
            sketch.boxes.push_back({Sketch::around(centreOf(index), 0.92F * column, 0.62F * level),
                                    target != nullptr ? roughText(*target, share) : decimalText(100 * share, 0) + "%",
                                    Ink::ofClass(winner, target != nullptr ? 0.25F : 0.6F * share), true});
            continue;
        }
        for (const int child : {node.left, node.left + 1})
            sketch.lines.push_back({centreOf(index), centreOf(child), {Ink::Faint}});
        sketch.boxes.push_back({Sketch::around(centreOf(index), std::min(0.24F, 1.9F * column), 0.62F * level),
                                cutText(node.cut, encoding),
                                {Ink::Accent, node.left == 2 * splits - 1 ? 0.35F : 0},
                                true});
    }
    return sketch;
}

CurveProblem::CurveProblem(const Material& material)
{
    std::vector<int> chosen = indices(material.training().size());
    std::erase_if(chosen, [&](int row) { return material.training().labels.classes()[row] != 0; });
    const LabelledRows ofClass = material.training().pick(chosen);
    chosen = indices(ofClass.size());
    std::erase_if(chosen, [&](int row) { return isUnderAnotherBand(ofClass.features, row); });
    chosen.resize(std::min<std::size_t>(chosen.size(), mostCurveRows));
    const LabelledRows picked = ofClass.pick(chosen);
    inputs = picked.features.col(0);
    targets = picked.features.col(1);
    Encoding encoding = material.encoding();
    encoding.strata.resize(1);
    rows = stageOfRows(encoding, picked, picked.head(0));
}

StagePicture CurveProblem::stageOf(const std::function<Matrix(const Matrix&)>& predict) const
{
    const Matrix across = Eigen::VectorXf::LinSpaced(400, rows.region.left, rows.region.right);
    const Matrix heights = predict(across);
    StagePicture picture = rows;
    for (Eigen::Index next = 1; next < across.rows(); ++next)
        picture.sketch.lines.push_back({{across(next - 1), heights(next - 1)}, {across(next), heights(next)}, {}, 2});
    return picture;
}

} // namespace icd
