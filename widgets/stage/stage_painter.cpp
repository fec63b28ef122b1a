#include "widgets/stage/stage_painter.h"

#include "core/base/random.h"
#include "core/desktop/session/trails.h"
#include "widgets/style/controls.h"

namespace icd {
namespace {

constexpr int manyPoints = 100;

QPointF unit(QPointF vector)
{
    const double length = std::hypot(vector.x(), vector.y());
    return length > 0 ? vector / length : QPointF();
}

constexpr double recedingOpacity = 0.12;

} // namespace

QImage shadeMap(const DecisionMap& map, bool hard, const Look& look)
{
    constexpr int levels = 64;
    std::vector<std::array<QRgb, levels>> ramps(*std::ranges::max_element(map.winner) + 1);
    for (std::size_t label = 0; label < ramps.size(); ++label) {
        for (int level = 0; level < levels; ++level)
            ramps[label][level] =
                look.regionColour(static_cast<int>(label), static_cast<float>(level) / (levels - 1)).rgb();
    }
    QImage image(map.side, map.side, QImage::Format_RGB32);
    for (int y = 0; y < map.side; ++y) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(map.side - 1 - y));
        for (int x = 0, node = y * map.side; x < map.side; ++x, ++node) {
            const float strength = (hard ? 1 : map.margin[node]) * (map.presence.empty() ? 1 : map.presence[node]);
            line[x] = ramps[map.winner[node]][static_cast<int>(strength * (levels - 1))];
        }
    }
    return image;
}

Look lookOfRows(const Scene& scene)
{
    if (!scene.colouring)
        return Look::of(scene.info->data->encoding);
    Look look = Look::current(scene.colouring->rising > 1 ? scene.colouring->rising : 0);
    look.firstColour = std::max(1, scene.info->data->training.labels.classCount());
    return look;
}

int markOfBin(const Binning& binning, int bin)
{
    return bin == Binning::unknown || (binning.rising > 1 && bin >= binning.rising) ? MarkPainter::anyClass : bin;
}

StagePainter::StagePainter(QPainter& painter, const Scene& scene, const QRectF& area, double magnification)
    : m_painter(painter), m_scene(scene), m_snapshot(*scene.pane.snapshot), m_area(area),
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
    const Region& region = m_scene.pane.map->region;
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

int StagePainter::markOf(int row, int label) const
{
    return m_scene.colouring ? markOfBin(*m_scene.colouring, m_scene.colouring->binOfRow[row]) : label;
}

void StagePainter::drawRows(const Matrix& positions, const std::vector<int>& labels, Mark mark, int firstRow)
{
    MarkPainter marks(m_painter, mark, m_magnification * (mark == Mark::TestRow || m_scene.colouring ? 2.9 : 2.1),
                      lookOfRows(m_scene));
    const double opacity = m_scene.selection && m_scene.selection->size() > 1 ? 0.3 : 1;
    for (Eigen::Index row = 0; row < positions.rows(); ++row) {
        m_painter.setOpacity(m_scene.shows(labels[row]) ? opacity : recedingOpacity);
        if (const QPointF centre = pixel(positions, row); m_area.contains(centre))
            marks.stamp(centre, markOf(firstRow + static_cast<int>(row), labels[row]));
    }
    m_painter.setOpacity(1);
}

void StagePainter::drawSelectedRows(const Matrix& positions, const std::vector<int>& labels, int firstRow)
{
    MarkPainter marks(m_painter, Mark::SelectedRow, 3.6 * m_magnification, lookOfRows(m_scene));
    const std::vector<int>& selected = *m_scene.selection;
    for (auto row = std::ranges::lower_bound(selected, firstRow);
         row != selected.end() && *row - firstRow < positions.rows(); ++row) {
        if (const QPointF centre = pixel(positions, *row - firstRow); m_area.contains(centre))
            marks.stamp(centre, markOf(*row, labels[*row - firstRow]));
    }
}

void StagePainter::drawMistakes(const Matrix& testPositions)
{
    const std::vector<int>& labels = m_scene.info->overview->test.labels.strata();
    const double reach = 5 * m_magnification;
    m_painter.setPen(pen(m_look.ink, 1.5));
    for (const int row : m_scene.pane.evaluation->mistakes) {
        if (row >= testPositions.rows())
            continue;
        const QPointF centre = pixel(testPositions, row);
        if (m_scene.shows(labels[row]) && m_area.contains(centre)) {
            m_painter.drawLine(centre - QPointF(reach, reach), centre + QPointF(reach, reach));
            m_painter.drawLine(centre - QPointF(reach, -reach), centre + QPointF(reach, -reach));
        }
    }
}

void StagePainter::drawBoundary()
{
    m_painter.setPen(pen(m_look.dark ? m_look.ink : Qt::black, m_look.bands > 0 ? 0.9 : 1.8));
    for (const Polyline& corners : m_scene.pane.map->boundary) {
        QPolygonF line;
        for (const Eigen::Vector2f& corner : corners) {
            const QPointF next = m_toPixels.map(QPointF(corner.x(), corner.y()));
            if (line.isEmpty() || (next - line.back()).manhattanLength() > 3 || &corner == &corners.back())
                line << next;
        }
        drawLine(line);
    }
}

QPolygonF StagePainter::curveOf(int answer) const
{
    const DecisionMap& map = *m_scene.pane.map;
    QPolygonF line;
    for (Eigen::Index node = 0; node < map.curve.rows(); ++node) {
        const double across = static_cast<double>(node) / static_cast<double>(map.curve.rows() - 1);
        line << m_toPixels.map(QPointF(map.region.left + across * map.region.width(), map.curve(node, answer)));
    }
    return line;
}

void StagePainter::drawBand()
{
    if (m_scene.pane.map->curve.cols() <= UpperEnd)
        return;
    QPolygonF outline = curveOf(UpperEnd);
    std::ranges::reverse(outline);
    outline << curveOf(LowerEnd);
    for (QPointF& corner : outline)
        corner = {std::clamp(corner.x(), m_area.left(), m_area.right()),
                  std::clamp(corner.y(), m_area.top(), m_area.bottom())};
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(pen(m_look.accent, 0, m_look.dark ? 0.35 : 0.2).color());
    m_painter.drawPolygon(outline);
}

void StagePainter::drawCurve()
{
    m_painter.setPen(pen(m_look.ink, 2.4));
    drawLine(curveOf(PredictedValue));
}

void StagePainter::drawTrails(const Matrix& positions)
{
    // A projection's trails jump as categories change, and would be a tangle.
    const bool areMany = positions.rows() > manyPoints || m_scene.plane.hidesColumns();
    const std::vector<Matrix> earlier = trailsOf(*m_scene.history, m_snapshot, m_scene.plane, areMany ? 1 : 40);
    const Eigen::Index stride = 1 + positions.rows() / 1001;
    for (Eigen::Index point = 0; point < positions.rows() && !earlier.empty(); point += stride) {
        if (!m_scene.shows(m_snapshot.context.labels.stratum(point)))
            continue;
        QPolygonF line;
        for (const Matrix& then : earlier)
            line << pixel(then, point);
        line << pixel(positions, point);
        const QColor colour = m_look.classColour(m_snapshot.context.labels.stratum(point));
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

void StagePainter::drawReliance(const Matrix& positions, const std::vector<float>& reliance,
                                const Eigen::Vector2f& from)
{
    if (std::ssize(reliance) != positions.rows())
        return;
    const std::vector<int> order = largestOf(reliance, 6);
    const QPointF cursor = pulledInside(m_toPixels.map(QPointF(from.x(), from.y())));
    for (const int point : order) {
        const double strength = reliance[point] / reliance[order[0]];
        m_painter.setPen(pen(m_look.accent, 0.5 + 4.5 * strength, 0.25 + 0.6 * strength));
        m_painter.drawLine(cursor, pulledInside(pixel(positions, point)));
    }
}

void StagePainter::drawPoints(const Matrix& positions)
{
    MarkPainter marks(m_painter, Mark::Point, m_radius, m_look);
    MarkPainter edgeMarks(m_painter, Mark::Point, 0.6 * m_radius, m_look);
    // Points come class by class. In that order, the last class would be painted over the rest.
    std::vector<int> order = indices(static_cast<int>(positions.rows()));
    Random(0, Stream::Sample).shuffle(order);
    std::ranges::stable_partition(order,
                                  [&](int point) { return !m_scene.shows(m_snapshot.context.labels.stratum(point)); });
    for (const int point : order) {
        const int label = m_snapshot.context.labels.stratum(point);
        m_painter.setOpacity(m_scene.shows(label) ? 1 : recedingOpacity);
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
    m_painter.setOpacity(1);
    if (m_scene.selected >= 0 && m_scene.selected < positions.rows()) {
        const QPointF centre = pixel(positions, m_scene.selected);
        m_painter.setPen(pen(m_look.accent, 3));
        m_painter.setBrush(Qt::NoBrush);
        m_painter.drawEllipse(m_area.contains(centre) ? centre : pulledInside(centre), m_radius + 7 * m_magnification,
                              m_radius + 7 * m_magnification);
    }
}

void StagePainter::drawNumbers(const Matrix& positions)
{
    const QFontMetricsF metrics(m_painter.font());
    std::vector<QRectF> taken;
    taken.reserve(2 * positions.rows());
    const auto markOf = [&](Eigen::Index point) {
        return QRectF(pixel(positions, point) - QPointF(m_radius, m_radius), 2 * QSizeF(m_radius, m_radius));
    };
    for (Eigen::Index point = 0; point < positions.rows(); ++point)
        taken.push_back(markOf(point));
    for (Eigen::Index point = 0; point < positions.rows(); ++point) {
        const QString number = QString::number(point + 1);
        const QSizeF size(metrics.horizontalAdvance(number) + 4, metrics.ascent() + 1);
        std::vector<QRectF> beside; // It takes the first that hides least.
        for (const QPointF side : {QPointF(0, -1), QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1)})
            beside.emplace_back(QPointF(), size)
                .moveCenter(pixel(positions, point) +
                            side * (1.15 * m_radius + (side.x() == 0 ? size.height() : size.width()) / 2));
        const QRectF box = std::ranges::min(beside, {}, [&](const QRectF& place) {
            return std::ranges::count_if(taken, [&](const QRectF& other) { return other.intersects(place); }) +
                   (m_area.contains(place) ? 0 : 9);
        });
        if (!m_area.contains(pixel(positions, point)))
            continue;
        taken.push_back(box);
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(m_look.paper);
        m_painter.drawRoundedRect(box, 3, 3);
        m_painter.setPen(m_look.ink);
        m_painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, number);
    }
}

void StagePainter::drawExplainedRow(const Eigen::Vector2f& position)
{
    const QPointF centre = pulledInside(m_toPixels.map(QPointF(position.x(), position.y())));
    m_painter.setPen(pen(m_look.ink, 2));
    m_painter.setBrush(m_look.paper);
    m_painter.drawEllipse(centre, 8 * m_magnification, 8 * m_magnification);
    MarkPainter(m_painter, Mark::SelectedRow, 4 * m_magnification, m_look)
        .draw(centre, RealRows(*m_scene.info->data).label(m_scene.explanation->row));
}

void StagePainter::drawAnswers()
{
    const Probe& probe = *m_scene.probe;
    const Encoding& encoding = m_scene.info->data->encoding;
    const RealRows rows(*m_scene.info->data);
    std::vector<int> order; // Each line's class, or -1.
    QStringList texts;
    if (encoding.isRegression()) {
        order = {encoding.labelScale().bandOf(probe.answers.numbers()[0]), -1};
        texts << qs(encoding.predictedLabel().briefText(probe.answers.numbers()[0]))
              << qs("90%: " + intervalText(encoding, probe.answers));
    } else {
        const auto probabilities = probe.answers.probabilities().row(0);
        order = largestOf({probabilities.begin(), probabilities.end()}, 4);
        for (const int label : order)
            texts << QString::number(100 * probabilities[label], 'f', 1) + "%  " +
                         qs(printable(encoding.strata[label], 24));
    }
    if (probe.row >= 0 || probe.isOfNearbyRows) {
        order.insert(order.begin(), -1);
        texts.prepend(probe.row < 0
                          ? "Rows near here get"
                          : qs(fmt::format("Row {} ({}) gets", rows.number(probe.row), rows.labelPhrase(probe.row))));
    }
    const QFontMetricsF metrics(m_painter.font());
    const double line = metrics.height() + 2;
    double width = 0;
    for (const QString& text : std::as_const(texts))
        width = std::max(width, metrics.horizontalAdvance(text));
    // In the corner furthest from the cursor, so that it hides neither the place nor the lines from it.
    const QPointF cursor = m_toPixels.map(QPointF(m_scene.probe->position.x(), m_scene.probe->position.y()));
    QRectF card(0, 0, width + 2 * line, line * static_cast<double>(texts.size()) + 10);
    card.moveTopLeft(
        {cursor.x() > m_area.center().x() ? m_area.left() + 8 : m_area.right() - 8 - card.width(), m_area.top() + 8});
    m_painter.setPen(pen(m_look.faint, 1));
    m_painter.setBrush(m_look.paper);
    m_painter.drawRoundedRect(card, 4, 4);
    MarkPainter marks(m_painter, Mark::Point, 0.3 * line, m_look);
    for (qsizetype rank = 0; rank < texts.size(); ++rank) {
        const double top = card.top() + 5 + line * static_cast<double>(rank);
        if (order[rank] >= 0)
            marks.draw({card.left() + 0.75 * line, top + line / 2}, order[rank]);
        m_painter.setPen(m_look.ink);
        m_painter.drawText(QRectF(card.left() + (order[rank] >= 0 ? 1.5 : 0.5) * line, top, width + line, line),
                           Qt::AlignVCenter | Qt::TextSingleLine, texts[rank]);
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
