#include "core/run/stand_ins.h"

#include "core/base/random.h"
#include "core/encoding/cell_rules.h"
#include "core/geometry/neighbours.h"

namespace icd {
namespace {

constexpr int quantileCount = 64;

// Chosen on validation rows.
constexpr int mates = 10;
constexpr double mateShare = 0.35;       // Of a row's cells come from a neighbour of its point.
constexpr double rankNoise = 0.05;       // Along a column's curve, where its spread is about 1.
constexpr double unshapedShare = 0.1;    // Of the rows keep the points' own cells, which reach further out.
constexpr double newCategoryShare = 0.1; // Of their categories are any at all, so that no rare one is lost.

/// Each row's point, drawn so that the classes have their real shares again.
std::vector<int> drawParents(const LabelledRows& points, int count, Random& random)
{
    const Matrix& offsets = points.tuning.classOffsets;
    std::vector<double> ends(points.size());
    std::ranges::transform(points.labels, ends.begin(), [&](int label) {
        return offsets.size() > 0 ? std::exp(std::min(20.0F, offsets(label))) : 1;
    });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<int> parents(count);
    for (int& parent : parents)
        parent = static_cast<int>(std::ranges::lower_bound(ends, random.uniform(0, ends.back())) - ends.begin());
    return parents;
}

/// Distilled points crowd where classes meet. This gives cells the real distribution, and roughly keeps their order.
void reshape(Eigen::Ref<Eigen::VectorXf, 0, Eigen::InnerStride<>> cells, const Eigen::VectorXf& quantiles,
             const ColumnCurve& curve, Random& random)
{
    std::vector<std::pair<double, Eigen::Index>> ranked;
    for (Eigen::Index row = 0; row < cells.size(); ++row)
        ranked.emplace_back(curve(cells[row]) + rankNoise * random.normal(), row);
    std::ranges::sort(ranked);
    for (Eigen::Index rank = 0; rank < cells.size(); ++rank)
        cells[ranked[rank].second] = quantiles[rank * quantiles.size() / cells.size()];
}

void shakeColumns(Matrix& rows, const Forebear& forebear, Random& random)
{
    const LabelledRows& points = forebear.points;
    const Matrix quantiles = forebear.quantiles.size() > 0 ? forebear.quantiles : quantilesOf(points);
    const auto unshaped = static_cast<Eigen::Index>(unshapedShare * static_cast<double>(rows.rows()));
    for (int column = 0; column < points.columns(); ++column) {
        const FeatureEncoding& feature = forebear.encoding.features[column];
        reshape(rows.col(column).head(rows.rows() - unshaped), quantiles.col(column),
                points.tuning.curves.empty() ? ColumnCurve() : points.tuning.curves[column], random);
        for (float& cell : rows.col(column).tail(unshaped)) {
            if (feature.isCategorical() && random.chance(newCategoryShare))
                cell = feature.encode(random.below(static_cast<int>(feature.categories.size())));
        }
    }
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

Matrix quantilesOf(const LabelledRows& rows)
{
    Matrix quantiles(quantileCount, rows.columns());
    for (int column = 0; column < rows.columns(); ++column) {
        Eigen::VectorXf cells = rows.features.col(column);
        std::ranges::sort(cells);
        for (Eigen::Index rank = 0; rank < quantileCount; ++rank)
            quantiles(rank, column) = cells[(2 * rank + 1) * cells.size() / (2 * Eigen::Index{quantileCount})];
    }
    return quantiles;
}

Table standInsFor(const Forebear& forebear, const PreparedContext& answers, int count, std::uint64_t seed,
                  const StopToken& stop)
{
    const LabelledRows& points = forebear.points;
    const Matrix places = alongCurves(points.features, points.tuning.curves);
    const Eigen::MatrixXi neighbours = nearestAmong(places, places, mates + 1, stop);
    Random random(seed, Stream::StandIns, 1);
    const std::vector<int> parents = drawParents(points, count, random);
    LabelledRows bred{Matrix(count, points.columns()), std::vector<int>(count), points.classes};
    for (int row = 0; row < count; ++row) {
        const int own = parents[row];
        const int mate = neighbours(own, random.below(static_cast<int>(neighbours.cols())));
        for (int column = 0; column < points.columns(); ++column)
            bred.features(row, column) = points.features(random.chance(mateShare) ? mate : own, column);
    }
    shakeColumns(bred.features, forebear, random);
    bred.features.topRows(points.size()) = points.features; // So that no class is lost.
    const Encoding encoding = withOneHotGroups(forebear, stop);
    bred = asExported(bred, encoding);

    const Matrix probabilities = answers.probabilities(bred.features, stop);
    for (int row = 0; row < count; ++row) {
        int& label = bred.labels[row];
        for (double left = random.uniform(); label + 1 < bred.classes && (left -= probabilities(row, label)) > 0;)
            ++label;
    }
    std::ranges::copy(points.labels, bred.labels.begin());
    Table table = decodeRows(bred, encoding);
    restoreGaps(table, bred, encoding);
    table.name = forebear.name;
    return table;
}

} // namespace icd
