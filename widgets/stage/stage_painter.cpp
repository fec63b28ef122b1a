#include "widgets/stage/stage_painter.h"

#include "core/session/trails.h"
#include "widgets/style/controls.h"

#include <numeric>

namespace icd {
namespace {

constexpr int manyPoints = 100;

QPointF unit(QPointF vector)
{
    const double length = std::hypot(vector.x(), vector.y());
    return length > 0 ? vector / length : QPointF();
}

/// The label's name, without which classes such as 0 and 1 mean nothing. "class" itself would add nothing.
QString legendTitle(const Dataset& data)
{
    return data.table && data.table->label().name != "class" ? qs(printable(data.table->label().name, 24)) + ":"
                                                             : QString();
}

} // namespace

QImage shadeMap(const DecisionMap& map, bool hard, const Look& look)
{
    constexpr int levels = 64;
    std::vector<std::array<QRgb, levels>> ramps(*std::ranges::max_element(map.winner) + 1);
    for (std::size_t label = 0; label < ramps.size(); ++label) {
        for (int level = 0; level < levels; ++level)
            ramps[label][level] =
                look.regionColour(static_cast<int>(label), hard ? 1 : static_cast<float>(level) / (levels - 1)).rgb();
    }
    QImage image(map.side, map.side, QImage::Format_RGB32);
    for (int y = 0; y < map.side; ++y) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(map.side - 1 - y));
        for (int x = 0, node = y * map.side; x < map.side; ++x, ++node)
            line[x] = ramps[map.winner[node]][static_cast<int>(map.margin[node] * (levels - 1))];
    }
    return image;
}

StagePainter::StagePainter(QPainter& painter, const Scene& scene, const QRectF& area, double magnification)
    : m_painter(painter), m_scene(scene), m_snapshot(*scene.panel.snapshot), m_area(area),
      m_toPixels(toPixels(scene.region, area)), m_magnification(magnification),
      m_radius(magnification * pointRadius(m_snapshot.context.size()))
{
    m_painter.setRenderHint(QPainter::Antialiasing);
}

QTransform StagePainter::toPixels(const Region& region, const QRectF& area)
{
    return QTransform::fromTranslate(area.left(), area.bottom())
        .scale(area.width() / region.width(), -area.height() / region.height())
        .translate(-region.left, -region.bottom);
}

void StagePainter::drawShading(const QImage& shading)
{
    const Region& region = m_scene.panel.map->region;
    const QRectF whole = m_toPixels.mapRect(QRectF(region.left, region.bottom, region.width(), region.height()));
    const QRectF shown = whole & m_area;
    // The outer nodes lie on the region's edges, so half of each outer pixel is beyond it.
    const double cells = shading.width() - 1;
    const QTransform toImage = QTransform::fromTranslate(0.5, 0.5)
                                   .scale(cells / whole.width(), cells / whole.height())
                                   .translate(-whole.left(), -whole.top());
    m_painter.save();
    m_painter.setRenderHint(QPainter::Antialiasing, false);
    m_painter.setRenderHint(QPainter::SmoothPixmapTransform);
    if (!shown.isEmpty())
        m_painter.drawImage(shown, shading, toImage.mapRect(shown));
    m_painter.restore();
}

void StagePainter::drawRows(const Matrix& positions, const std::vector<int>& labels, Mark mark)
{
    MarkPainter marks(m_painter, mark, m_magnification * (mark == Mark::TestRow ? 2.9 : 2.1));
    for (Eigen::Index row = 0; row < positions.rows(); ++row) {
        if (const QPointF centre = pixel(positions, row); m_area.contains(centre))
            marks.stamp(centre, labels[row]);
    }
}

void StagePainter::drawMistakes(const Matrix& testPositions)
{
    const std::vector<int>& predicted = m_scene.panel.evaluation->predicted;
    const std::vector<int>& labels = m_scene.info->overview->test.labels;
    const double reach = 5 * m_magnification;
    m_painter.setPen(pen(m_look.ink, 1.5));
    for (Eigen::Index row = 0; row < std::min(testPositions.rows(), std::ssize(predicted)); ++row) {
        const QPointF centre = pixel(testPositions, row);
        if (predicted[row] != labels[row] && m_area.contains(centre)) {
            m_painter.drawLine(centre - QPointF(reach, reach), centre + QPointF(reach, reach));
            m_painter.drawLine(centre - QPointF(reach, -reach), centre + QPointF(reach, -reach));
        }
    }
}

void StagePainter::drawBoundary()
{
    m_painter.setPen(pen(m_look.dark ? m_look.ink : Qt::black, 1.8));
    for (const Polyline& corners : m_scene.panel.map->boundary) {
        QPolygonF line;
        for (const Eigen::Vector2f& corner : corners) {
            const QPointF next = m_toPixels.map(QPointF(corner.x(), corner.y()));
            if (line.isEmpty() || (next - line.back()).manhattanLength() > 3 || &corner == &corners.back())
                line << next;
        }
        drawLine(line);
    }
}

void StagePainter::drawTrails(const Matrix& positions)
{
    const bool areMany = positions.rows() > manyPoints;
    const std::vector<Matrix> earlier = trailsOf(*m_scene.history, m_snapshot, m_scene.plane, areMany ? 1 : 40);
    const Eigen::Index stride = 1 + positions.rows() / 1001;
    for (Eigen::Index point = 0; point < positions.rows() && !earlier.empty(); point += stride) {
        QPolygonF line;
        for (const Matrix& then : earlier)
            line << pixel(then, point);
        line << pixel(positions, point);
        const QColor colour = m_look.classColour(m_snapshot.context.labels[point]);
        m_painter.setPen(areMany ? pen(colour, 0, 0.35)
                                 : pen(m_look.dark ? colour.lighter(125) : colour.darker(135), 1.6, 0.9));
        drawLine(line);
        if (!areMany && m_area.contains(line.front())) {
            m_painter.setBrush(m_look.paper);
            m_painter.drawEllipse(line.front(), 0.32 * m_radius, 0.32 * m_radius);
        }
    }
}

void StagePainter::drawGradients(const Matrix& positions)
{
    const Matrix pushes = pushesOf(m_snapshot, m_scene.plane);
    const bool areMany = positions.rows() > manyPoints;
    for (Eigen::Index point = 0; point < positions.rows(); ++point) {
        const QPointF start = pixel(positions, point);
        const QPointF direction = unit(pixel(pushes, point) - m_toPixels.map(QPointF()));
        const QPointF tip = start + direction * m_radius * (1.5 + 4.5 * pushes.row(point).norm());
        if (direction.isNull() || !m_area.contains(start))
            continue;
        m_painter.setPen(pen(m_look.ink, areMany ? 0 : 1.6));
        m_painter.drawLine(start, tip);
        if (!areMany)
            drawArrowHead(m_painter, tip + 2 * direction, direction, m_radius, m_look.ink);
    }
}

void StagePainter::drawReliance(const Matrix& positions)
{
    const std::vector<float>& reliance = m_scene.probe->reliance;
    if (std::ssize(reliance) != positions.rows())
        return;
    std::vector<int> order(reliance.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](int point) { return reliance[point]; });
    const QPointF cursor = m_toPixels.map(QPointF(m_scene.probe->position.x(), m_scene.probe->position.y()));
    for (std::size_t rank = 0; rank < std::min<std::size_t>(6, order.size()); ++rank) {
        const double strength = reliance[order[rank]] / reliance[order[0]];
        m_painter.setPen(pen(m_look.accent, 0.5 + 4.5 * strength, 0.25 + 0.6 * strength));
        m_painter.drawLine(cursor, pulledInside(pixel(positions, order[rank])));
    }
}

void StagePainter::drawPoints(const Matrix& positions)
{
    MarkPainter marks(m_painter, Mark::Point, m_radius);
    MarkPainter edgeMarks(m_painter, Mark::Point, 0.6 * m_radius);
    for (Eigen::Index point = 0; point < positions.rows(); ++point) {
        const int label = m_snapshot.context.labels[point];
        QPointF centre = pixel(positions, point);
        if (!m_area.contains(centre)) {
            const QPointF outwards = unit(centre - pulledInside(centre));
            centre = pulledInside(centre);
            drawArrowHead(m_painter, centre + outwards * 2 * m_radius, outwards, m_radius, m_look.ink);
            edgeMarks.stamp(centre, label);
        } else if (positions.rows() > manyPoints) {
            marks.stamp(centre, label);
        } else {
            marks.draw(centre, label);
        }
        if (m_snapshot.pinned[point]) {
            const QPointF head = centre + QPointF(1.1, -1.5) * m_radius;
            m_painter.setPen(pen(m_look.ink, 1.5));
            m_painter.setBrush(m_look.ink);
            m_painter.drawLine(centre, head);
            m_painter.drawEllipse(head, 0.35 * m_radius, 0.35 * m_radius);
        }
    }
    if (m_scene.selected >= 0 && m_scene.selected < positions.rows()) {
        const QPointF centre = pixel(positions, m_scene.selected);
        m_painter.setPen(pen(m_look.accent, 3));
        m_painter.setBrush(Qt::NoBrush);
        m_painter.drawEllipse(m_area.contains(centre) ? centre : pulledInside(centre), m_radius + 7 * m_magnification,
                              m_radius + 7 * m_magnification);
    }
}

void StagePainter::drawProbabilities()
{
    const Eigen::RowVectorXf& probabilities = m_scene.probe->probabilities;
    std::vector<int> order(probabilities.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int label) { return probabilities[label]; });
    order.resize(std::min<std::size_t>(order.size(), 4));

    const QFontMetricsF metrics(m_painter.font());
    const double line = metrics.height() + 2;
    QStringList texts;
    double width = 0;
    for (const int label : order) {
        texts << QString::number(100 * probabilities[label], 'f', 1) + "%  " +
                     qs(printable(m_scene.info->data->encoding.classes[label], 24));
        width = std::max(width, metrics.horizontalAdvance(texts.back()));
    }
    // In the corner furthest from the cursor, so that it hides neither the place nor the lines from it.
    const QPointF cursor = m_toPixels.map(QPointF(m_scene.probe->position.x(), m_scene.probe->position.y()));
    QRectF card(0, 0, width + 2 * line, line * static_cast<double>(texts.size()) + 10);
    card.moveTopLeft(
        {cursor.x() > m_area.center().x() ? m_area.left() + 8 : m_area.right() - 8 - card.width(), m_area.top() + 8});
    m_painter.setPen(pen(m_look.faint, 1));
    m_painter.setBrush(m_look.paper);
    m_painter.drawRoundedRect(card, 4, 4);
    MarkPainter marks(m_painter, Mark::Point, 0.3 * line);
    for (qsizetype rank = 0; rank < texts.size(); ++rank) {
        const double top = card.top() + 5 + line * static_cast<double>(rank);
        marks.draw({card.left() + 0.75 * line, top + line / 2}, order[rank]);
        m_painter.setPen(m_look.ink);
        m_painter.drawText(QRectF(card.left() + 1.5 * line, top, width + line, line),
                           Qt::AlignVCenter | Qt::TextSingleLine, texts[rank]);
    }
}

void StagePainter::drawHeader(const QRectF& strip)
{
    const QFontMetricsF metrics(m_painter.font());
    const std::vector<std::string>& classes = m_scene.info->data->encoding.classes;
    const double line = metrics.height() + 4;
    QRectF legend(strip.left(), strip.bottom() - line - 2, strip.width(), line);
    m_painter.setPen(m_look.ink);
    m_painter.drawText(legend.translated(0, -line), Qt::AlignVCenter | Qt::TextSingleLine,
                       metrics.elidedText(m_scene.caption, Qt::ElideRight, strip.width()));
    double spare = legend.width(); // Once every class has its mark and its whole name.
    for (const std::string& name : classes)
        spare -= metrics.horizontalAdvance(qs(printable(name))) + 1.5 * line;
    const QString title = legendTitle(*m_scene.info->data);
    if (const double width = metrics.horizontalAdvance(title) + line / 2; !title.isEmpty() && width <= spare) {
        m_painter.drawText(legend, Qt::AlignVCenter | Qt::TextSingleLine, title);
        legend.setLeft(legend.left() + width);
    }
    const double widest =
        spare >= 0 ? legend.width() : legend.width() / static_cast<double>(classes.size()) - 1.5 * line;
    MarkPainter marks(m_painter, Mark::Point, 0.27 * line);
    double x = legend.left();
    for (int label = 0; label < std::ssize(classes); ++label) {
        const QString name = metrics.elidedText(qs(printable(classes[label])), Qt::ElideRight,
                                                std::max(widest, (classes.size() > 10 ? 5 : 0.8) * line));
        const QString rest = QString("+%1 more").arg(std::ssize(classes) - label);
        const double reserved = label + 1 < std::ssize(classes) ? metrics.horizontalAdvance(rest) + line / 2 : 0;
        if (x + line + metrics.horizontalAdvance(name) + reserved > legend.right()) {
            m_painter.setPen(m_look.faint);
            m_painter.drawText(legend.adjusted(x - legend.left(), 0, line, 0), Qt::AlignVCenter, rest);
            break;
        }
        marks.draw({x + 0.4 * line, legend.center().y()}, label);
        m_painter.setPen(m_look.ink);
        m_painter.drawText(legend.adjusted(x + line - legend.left(), 0, line, 0), Qt::AlignVCenter | Qt::TextSingleLine,
                           name);
        x += metrics.horizontalAdvance(name) + 1.5 * line;
    }

    if (m_scene.plane.isSlice() && m_scene.panel.map && m_scene.layers.shading) {
        const QString warning = metrics.elidedText("The boundary is a slice: all else is held at its mean",
                                                   Qt::ElideRight, m_area.width() - 12);
        const QRectF box(m_area.left() + 1, m_area.bottom() - line - 1, metrics.horizontalAdvance(warning) + 10, line);
        m_painter.fillRect(box, m_look.paper);
        m_painter.setPen(m_look.faint);
        m_painter.drawText(box, Qt::AlignCenter, warning);
    }
}

QPointF StagePainter::pulledInside(QPointF point) const
{
    const double inset = std::min({2.2 * m_radius, m_area.width() / 2, m_area.height() / 2});
    return {std::clamp(point.x(), m_area.left() + inset, m_area.right() - inset),
            std::clamp(point.y(), m_area.top() + inset, m_area.bottom() - inset)};
}

void StagePainter::drawLine(const QPolygonF& line)
{
    // In short pieces: the time to stroke a wide, smooth line grows much faster than its length.
    constexpr qsizetype piece = 12;
    const QRectF bounds = m_area.adjusted(-1, -1, 1, 1);
    for (qsizetype first = 0, last = 0; first + 1 < line.size(); first = std::max(last, first + 1)) {
        last = first;
        while (last + 1 < line.size() && last - first < piece && bounds.contains(line[last]) &&
               bounds.contains(line[last + 1]))
            ++last;
        if (last > first)
            m_painter.drawPolyline(&line[first], static_cast<int>(last - first + 1));
    }
}

QPen StagePainter::pen(QColor colour, double width, double opacity) const
{
    colour.setAlphaF(static_cast<float>(opacity));
    return {colour, width * m_magnification, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin};
}

} // namespace icd
