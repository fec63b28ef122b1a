#include "widgets/page/slide_packer.h"

#include "core/base/text.h"
#include "core/desktop/session/trails.h"
#include "widgets/lessons/chart_plot.h"
#include "widgets/lessons/slide_figure.h"
#include "widgets/stage/stage_axis.h"
#include "widgets/stage/stage_header.h"
#include "widgets/style/controls.h"
#include "widgets/style/theme.h"

namespace icd {
namespace {

constexpr int pageSpan = 2000; // The whole numbers that a picture's width or height is cut into.
constexpr int mostPageNodes = 129;
constexpr int marginLevels = 50;
constexpr char firstMarginSign = '('; // From here on, 51 signs need no escaping.

/// From a region's units to the page's.
struct PageGrid {
    Region region;

    static int at(double value, double from, double length)
    {
        const double share = (value - from) / length;
        return std::isnan(share) ? 0 : qRound(pageSpan * std::clamp(share, -10.0, 10.0));
    }
    int x(double value) const { return at(value, region.left, region.width()); }
    int y(double value) const { return at(value, region.bottom, region.height()); }
    Json of(const Region& part) const { return {x(part.left), y(part.bottom), x(part.right), y(part.top)}; }
};

/// As steps from one corner to the next, which compress well. Corners nearer than `leastStep` are left out.
Json packPath(const Polyline& corners, const PageGrid& grid, int leastStep)
{
    Json steps = Json::array();
    QPoint last;
    for (const Eigen::Vector2f& corner : corners) {
        const QPoint step = QPoint(grid.x(corner.x()), grid.y(corner.y())) - last;
        if (corner.allFinite() &&
            (steps.empty() || step.manhattanLength() >= leastStep || &corner == &corners.back())) {
            steps.insert(steps.end(), {step.x(), step.y()});
            last += step;
        }
    }
    return steps;
}

Json packInk(const Ink& ink)
{
    return {static_cast<int>(ink.role), ink.label, qRound(20 * ink.opacity)};
}

Json packSketch(const Sketch& sketch, const PageGrid& grid)
{
    Json packed{{"lines", Json::array()}, {"dots", Json::array()}, {"boxes", Json::array()}};
    for (const auto& [from, to, ink, width, isArrow] : sketch.lines)
        packed["lines"].push_back({grid.x(from.x()), grid.y(from.y()), grid.x(to.x()) - grid.x(from.x()),
                                   grid.y(to.y()) - grid.y(from.y()), packInk(ink), qRound(10 * width), isArrow});
    for (const auto& [centre, ink, radius] : sketch.dots)
        packed["dots"].push_back({grid.x(centre.x()), grid.y(centre.y()), packInk(ink), qRound(radius)});
    for (const auto& [place, text, fill, isFramed] : sketch.boxes)
        packed["boxes"].push_back({grid.of(place), packInk(fill), isFramed, text});
    return packed;
}

Json packMap(const DecisionMap& map, const PageGrid& grid)
{
    Json packed{{"place", grid.of(map.region)}, {"boundary", Json::array()}, {"curves", Json::array()}};
    for (const Polyline& corners : map.boundary)
        packed["boundary"].push_back(packPath(corners, grid, 10));
    for (int answer = 0; answer < std::min<Eigen::Index>(map.curve.cols(), UpperEnd + 1); ++answer) {
        Json& heights = packed["curves"].emplace_back(Json::array());
        for (const float height : map.curve.col(answer))
            heights.push_back(grid.y(height));
    }
    if (map.winner.empty())
        return packed;
    const int stride = std::max(1, (map.side - 1) / (mostPageNodes - 1));
    std::vector<int> runs;
    std::string margins;
    for (int y = map.side - 1; y >= 0; y -= stride) {
        for (int x = 0; x < map.side; x += stride) {
            const int node = y * map.side + x;
            if (runs.empty() || runs[runs.size() - 2] != map.winner[node])
                runs.insert(runs.end(), {map.winner[node], 0});
            ++runs.back();
            const float strength = map.margin[node] * (map.presence.empty() ? 1 : map.presence[node]);
            margins +=
                static_cast<char>(firstMarginSign + std::clamp(qRound(marginLevels * strength), 0, marginLevels));
        }
    }
    packed.update({{"side", (map.side - 1) / stride + 1}, {"winners", runs}, {"margins", margins}});
    return packed;
}

Json packAxis(const QString& label, QCPAxisTicker& ticker, const FeatureEncoding& units, const QCPRange& range)
{
    QVector<double> places;
    QVector<QString> texts;
    ticker.generate(range, QLocale::c(), 'g', 6, places, nullptr, &texts);
    Json packed{{"label", label.toStdString()}, {"ticks", Json::array()}};
    for (qsizetype tick = 0; tick < places.size(); ++tick)
        packed["ticks"].push_back({PageGrid::at(places[tick], range.lower, range.size()), texts[tick].toStdString()});
    if (units.kind == ValueKind::Number)
        packed["ends"] = {units.mean + units.scale * range.lower, units.mean + units.scale * range.upper};
    return packed;
}

/// Across, up and the label, for each. One that is `hidden` is all −1.
Json packMarks(const Matrix& positions, const std::vector<int>& labels, const PageGrid& grid,
               const std::vector<bool>& hidden = {})
{
    Json marks = Json::array();
    for (int row = 0; row < positions.rows(); ++row) {
        if (!hidden.empty() && hidden[row])
            marks.insert(marks.end(), {-1, -1, -1});
        else
            marks.insert(marks.end(), {grid.x(positions(row, 0)), grid.y(positions(row, 1)), labels[row]});
    }
    return marks;
}

/// In thousandths of the longest, and as directions on the page's square.
Json packPushes(const Snapshot& snapshot, const Plane& plane, const Region& region)
{
    Json packed = Json::array();
    const Matrix pushes = pushesOf(snapshot, plane);
    for (const auto push : pushes.rowwise()) {
        const Eigen::Vector2f along = Eigen::Vector2f(push[0] / region.width(), push[1] / region.height()).normalized();
        packed.insert(packed.end(), {qRound(1000 * push.norm() * along.x()), qRound(1000 * push.norm() * along.y())});
    }
    return packed;
}

} // namespace

Json SlidePacker::pack(const Slide& slide)
{
    Json parts = Json::array();
    for (const StagePicture& picture : slide.stages)
        parts.push_back({{"stage", packStage(picture)}});
    if (slide.diagram)
        parts.push_back({{"diagram", pooled(packSketch(*slide.diagram, {{0, 1, 0, 1}}))}});
    for (const Chart& chart : slide.charts)
        parts.push_back({{"chart", packChart(chart)}});
    const std::vector<Region> places = slide.layout();
    for (std::size_t part = 0; part < places.size(); ++part)
        parts[part]["place"] = PageGrid{{0, 1, 0, 1}}.of(places[part]);
    return {{"moment", slide.moment}, {"finding", slide.finding}, {"parts", parts}};
}

std::size_t SlidePacker::pooled(Json item)
{
    const auto [found, isNew] =
        m_places.try_emplace(item.dump(-1, ' ', false, Json::error_handler_t::replace), m_pool.size());
    if (isNew)
        m_pool.push_back(std::move(item));
    return found->second;
}

Json SlidePacker::packStage(const StagePicture& picture)
{
    const PageGrid grid{picture.region};
    const Scene scene = sceneOf(picture);
    const Snapshot& snapshot = *picture.pane.snapshot;
    const LabelledRows& points = snapshot.context;
    const bool showsRows = m_includesRows || picture.isMadeUp;
    const std::vector<bool> hidden = showsRows ? std::vector<bool>(points.size()) : copiesAmong(picture);
    const auto hiddenCount = std::ranges::count(hidden, true);
    const bool moves = picture.history && scene.plane.isFlat();
    Json packed{{"ground", pooled(packGround(picture, showsRows))},
                {"caption", picture.pane.title},
                {"note", hiddenCount > 0 ? counted(hiddenCount, "point") + " left out, as copies of real rows"
                                         : mapNote(scene).toStdString()},
                {"points", packMarks(scene.plane.project(points), points.labels.strata(), grid, hidden)},
                {"sketch", pooled(packSketch(showsRows ? *scene.sketch : picture.sketch, grid))},
                {"isNumbered", picture.numbersPoints},
                {"moves", moves},
                {"showsPushes", picture.showsGradients}};
    if (picture.pane.map && (showsRows || picture.pane.map->presence.empty())) // Else it is drawn around the rows.
        packed["map"] = pooled(packMap(*picture.pane.map, grid));
    if (moves && snapshot.gradient.cols() == points.columns() && snapshot.gradient.allFinite())
        packed["pushes"] = packPushes(snapshot, scene.plane, picture.region);
    if (picture.pane.evaluation && showsRows)
        packed["mistakes"] = pooled(picture.pane.evaluation->mistakes);
    for (std::size_t point = 0; point < picture.cards.size(); ++point)
        packed["cards"].push_back(hidden[point] ? "" : picture.cards[point]);
    return packed;
}

Json SlidePacker::packGround(const StagePicture& picture, bool showsRows)
{
    const Region& region = picture.region;
    const Plane plane = picture.shownPlane();
    const Encoding& encoding = picture.info->data->encoding;
    const Overview& overview = *picture.info->overview;
    const auto [training, test] = overview.marksOn(plane);
    Json packed{
        {"classes", encoding.strata},
        {"title", legendTitle(*picture.info->data).toStdString()},
        {"areBands", encoding.isRegression()},
        {"isExact", !plane.hidesColumns()},
        {"training", showsRows ? packMarks(training, overview.training.labels.strata(), {region}) : Json::array()},
        {"test", showsRows ? packMarks(test, overview.test.labels.strata(), {region}) : Json::array()}};
    if (picture.isToScale())
        packed["aspect"] = region.width() / region.height();
    for (const int direction : {0, 1}) {
        const auto [label, units] = axisOf(direction, plane, encoding);
        const QCPRange range =
            direction == 0 ? QCPRange(region.left, region.right) : QCPRange(region.bottom, region.top);
        Json& axis = packed["axes"].emplace_back(packAxis(label, *tickerIn(units), units, range));
        if (!plane.isFlat())
            axis = {{"label", label.toStdString()}, {"ticks", Json::array()}};
        Json& colours = packed["colours"].emplace_back(Json::array());
        const Look look =
            Look::ofTheme(direction == 1, encoding.isRegression() ? static_cast<int>(encoding.strata.size()) : 0);
        for (int named = 0; named < std::ssize(encoding.strata); ++named)
            colours.push_back(look.classColour(named).name().toStdString());
    }
    return packed;
}

Json SlidePacker::packChart(const Chart& chart)
{
    const auto [left, right] = chart.range(0);
    const auto [bottom, top] = chart.range(1);
    const Eigen::Vector4f sides = Eigen::Vector4d(left, right, bottom, top).cast<float>();
    const PageGrid grid{{sides[0], sides[1], sides[2], sides[3]}};
    FeatureEncoding across = chart.units[0];
    across.kind = chart.categories.empty() ? across.kind : ValueKind::Category;
    Json packed{{"axes",
                 {packAxis(qs(chart.xLabel), *tickerOf(chart, 0), across, {left, right}),
                  packAxis(qs(chart.yLabel), *tickerOf(chart, 1), chart.units[1], {bottom, top})}},
                {"zero", grid.y(0)},
                {"series", Json::array()}};
    for (const Series& series : chart.series) {
        if (series.isOfRows && !m_includesRows)
            continue;
        Polyline corners;
        for (std::size_t index = 0; index < series.x.size(); ++index)
            corners.emplace_back(static_cast<float>(series.x[index]), static_cast<float>(series.y[index]));
        packed["series"].push_back(
            pooled({{"name", series.name},
                    {"ink", packInk(series.ink)},
                    {"style", std::array{"line", "dots", "bars"}.at(static_cast<int>(series.style))},
                    {"width", PageGrid::at(series.barWidth, 0, right - left)},
                    {"path", packPath(corners, grid, series.style == Series::Style::Line ? 10 : 0)}}));
    }
    return packed;
}

std::vector<bool> SlidePacker::copiesAmong(const StagePicture& picture)
{
    const Dataset& data = *picture.info->data;
    if (std::exchange(m_searched, picture.info) != picture.info) {
        // A lesson's stage has its rows in the overview alone, among either kind.
        const Overview& overview = *picture.info->overview;
        const LabelledRows& training = data.table ? data.training : overview.training;
        const LabelledRows& other = data.crossFittedTraining ? *data.crossFittedTraining : overview.test;
        Matrix both(training.size() + other.size(), other.cells().cols());
        both << training.cells(), other.cells();
        m_copies.emplace(std::move(both));
    }
    const Matrix points = picture.pane.snapshot->context.cells();
    std::vector<bool> copies;
    for (const auto point : points.rowwise())
        copies.push_back(m_copies && m_copies->has(point));
    return copies;
}

} // namespace icd
