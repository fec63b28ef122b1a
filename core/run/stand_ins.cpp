#include "core/run/stand_ins.h"

#include "core/base/random.h"
#include "core/encoding/cell_rules.h"
#include "core/geometry/neighbours.h"

namespace icd {
namespace {

// Chosen on validation rows.
constexpr double outlinedShare = 0.6; // The others are bred, and know clusters and tails that an outline does not.
constexpr int mates = 10;
constexpr double mateShare = 0.35;     // Of a bred row's cells come from a neighbour of its point.
constexpr double anyValueShare = 0.05; // Of its cells are any value at all, so that no rare one is lost.

/// `shares` sum to about 1.
int drawClass(const Eigen::Ref<const Eigen::RowVectorXf>& shares, Random& random)
{
    int label = 0;
    for (double left = random.uniform(); label + 1 < shares.size() && (left -= shares[label]) > 0;)
        ++label;
    return label;
}

Outline outlineOf(const Forebear& forebear)
{
    if (forebear.outline)
        return *forebear.outline;
    Outline outline = Outline::of(forebear.points);
    if (const Matrix& offsets = forebear.points.tuning.classOffsets; offsets.size() > 0)
        outline.shares.array() *= offsets.array().min(20).max(-20).exp();
    outline.shares /= outline.shares.sum();
    return outline;
}

/// A curve's inner knots are real values, and many of them lie in a rare tail.
float anyValueOf(const Forebear& forebear, int column, Random& random)
{
    const FeatureEncoding& feature = forebear.encoding.features[column];
    const std::vector<ColumnCurve>& curves = forebear.points.tuning.curves;
    if (feature.isCategorical())
        return feature.encode(random.below(static_cast<int>(feature.categories.size())));
    if (!curves.empty() && curves[column].from.size() > 2)
        return curves[column].from[1 + random.below(static_cast<int>(curves[column].from.size()) - 2)];
    return forebear.points.features(random.below(forebear.points.size()), column);
}

Matrix madeUpRows(const Forebear& forebear, int count, Random& random, const StopToken& stop)
{
    const LabelledRows& points = forebear.points;
    const Outline outline = outlineOf(forebear);
    const Matrix places = alongCurves(points.features, points.tuning.curves);
    const Eigen::MatrixXi neighbours = nearestAmong(places, places, mates + 1, stop);
    Matrix rows(count, points.columns());
    for (auto row : rows.rowwise()) {
        if (random.chance(outlinedShare)) {
            row = outline.draw(drawClass(outline.shares.row(0), random), random);
            continue;
        }
        const int own = random.below(points.size());
        const int mate = neighbours(own, random.below(static_cast<int>(neighbours.cols())));
        for (int column = 0; column < points.columns(); ++column)
            row[column] = random.chance(anyValueShare) ? anyValueOf(forebear, column, random)
                                                       : points.features(random.chance(mateShare) ? mate : own, column);
    }
    return rows;
}

/// A gap was encoded as the mean, which must not pass for one of the column's values.
void restoreGaps(Table& table, const LabelledRows& rows, const Encoding& encoding)
{
    for (int index = 0; index < rows.columns(); ++index) {
        const FeatureEncoding& feature = encoding.features[index];
        if (feature.isCategorical() || feature.gapShare == 0 || feature.gapValue)
            continue;
        std::vector<double> numbers = *table.columns[feature.column].numbers;
        for (int row = 0; row < rows.size(); ++row)
            numbers[row] = rows.features(row, index) == 0 ? std::nan("") : numbers[row];
        table.columns[feature.column].numbers = std::make_shared<const std::vector<double>>(std::move(numbers));
    }
}

/// A side file does not list one-hot groups, but the points show them.
Encoding withOneHotGroups(const Forebear& forebear, const StopToken& stop)
{
    Encoding encoding = forebear.encoding;
    addCellRules(encoding, decodeRows(forebear.points, encoding), LabelledRows::firstRows(forebear.points.size()),
                 stop);
    for (FeatureEncoding& feature : encoding.features)
        feature.levels.resize(feature.oneHotGroup >= 0 ? 2 : 0);
    return encoding;
}

} // namespace

Table standInsFor(const Forebear& forebear, const PreparedContext& answers, int count, std::uint64_t seed,
                  const StopToken& stop)
{
    const LabelledRows& points = forebear.points;
    Random random(seed, Stream::StandIns, 1);
    LabelledRows rows{madeUpRows(forebear, count, random, stop), std::vector<int>(count), points.classes};
    rows.features.topRows(points.size()) = points.features; // So that no class is lost.
    const Encoding encoding = withOneHotGroups(forebear, stop);
    rows = asExported(rows, encoding);

    const Matrix probabilities = answers.answers(rows.features, stop);
    for (int row = 0; row < count; ++row)
        rows.labels[row] = drawClass(probabilities.row(row), random);
    std::ranges::copy(points.labels, rows.labels.begin());
    Table table = decodeRows(rows, encoding);
    restoreGaps(table, rows, encoding);
    table.name = forebear.name;
    return table;
}

} // namespace icd
