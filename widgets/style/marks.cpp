#include "widgets/style/marks.h"

#include <QPaintEngine>
#include <QPixmapCache>
#include <cmath>

namespace icd {
namespace {

constexpr int iconSide = 64;

QImage clearImage(int side)
{
    QImage image(side, side, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    return image;
}

} // namespace

MarkPainter::MarkPainter(QPainter& painter, Mark mark, double radius, const Look& look)
    : m_painter(painter), m_look(look), m_mark(mark), m_radius(radius),
      m_pixelRatio(painter.paintEngine()->type() == QPaintEngine::Raster ? painter.deviceTransform().m11() : 0)
{
}

void MarkPainter::draw(QPointF centre, int label)
{
    drawShape(m_painter, centre, label);
}

void MarkPainter::stamp(QPointF centre, int label)
{
    if (m_pixelRatio <= 0) {
        draw(centre, label);
        return;
    }
    m_stamps.resize(std::max<std::size_t>(m_stamps.size(), label + 1 - anyClass));
    QImage& picture = m_stamps[label - anyClass];
    const int side = 2 * static_cast<int>(std::ceil((1.8 * m_radius + 1) * m_pixelRatio));
    const QPointF middle = QPointF(side, side) / (2 * m_pixelRatio);
    if (picture.isNull()) {
        picture = clearImage(side);
        picture.setDevicePixelRatio(m_pixelRatio);
        QPainter painter(&picture);
        painter.setRenderHint(QPainter::Antialiasing);
        drawShape(painter, middle, label);
    }
    m_painter.drawImage(centre - middle, picture);
}

void MarkPainter::drawShape(QPainter& painter, QPointF centre, int label) const
{
    const QPainterPath path = QTransform(m_radius, 0, 0, m_radius, centre.x(), centre.y())
                                  .map(Look::classShape(m_look.hasShapes() ? std::max(0, label) : 0));
    const auto pen = [&](const QColor& colour, double width) {
        return QPen(colour, width * m_radius, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    };
    QColor colour = label == anyClass ? m_look.faint : m_look.classColour(label);
    if (m_mark == Mark::TrainingRow) {
        colour.setAlphaF(0.55F);
        painter.fillPath(path, colour);
        return;
    }
    if (m_mark == Mark::Point) // Without this, a white rim would vanish on a pale map.
        painter.strokePath(path, pen(QColor(0, 0, 0, 170), 0.58));
    painter.setPen(m_mark == Mark::Point         ? pen(Qt::white, 0.32)
                   : m_mark == Mark::SelectedRow ? pen(m_look.accent, 0.5)
                                                 : pen(Qt::black, 0.3));
    painter.setBrush(colour);
    painter.drawPath(path);
}

void drawArrowHead(QPainter& painter, QPointF tip, QPointF direction, double length, const QColor& colour)
{
    const QPointF base = tip - direction * length;
    const QPointF across = QPointF(-direction.y(), direction.x()) * length / 2;
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QPolygonF({tip, base + across, base - across}));
}

QIcon classIcon(int label, const Look& look)
{
    const QColor colour = look.classColour(label);
    const QString key = QString("class %1 %2").arg(label).arg(colour.rgb()); // Tables ask for it in every cell.
    QPixmap picture;
    if (!QPixmapCache::find(key, &picture)) {
        QImage image = clearImage(iconSide);
        QPainter painter(&image);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setTransform(QTransform(20, 0, 0, 20, iconSide / 2.0, iconSide / 2.0));
        painter.fillPath(Look::classShape(look.hasShapes() ? label : 0), colour);
        painter.end();
        QPixmapCache::insert(key, picture = QPixmap::fromImage(image));
    }
    return {picture};
}

QImage imageOf(const Matrix& shades)
{
    const Look look = Look::current();
    QImage image(static_cast<int>(shades.cols()), static_cast<int>(shades.rows()), QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const auto grey = static_cast<int>(255 * (look.dark ? shades(y, x) : 1 - shades(y, x)));
            image.setPixel(x, y, qRgb(grey, grey, grey));
        }
    }
    return image;
}

QIcon glyphIcon(Glyph glyph, const QColor& colour)
{
    QImage image = clearImage(iconSide);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    const auto arrow = [&](double base, double tip, double reach) {
        painter.drawPolygon(QPolygonF({{base, 32 - reach}, {tip, 32}, {base, 32 + reach}}));
    };
    switch (glyph) {
    case Glyph::Play:
        arrow(16, 56, 24);
        break;
    case Glyph::Pause:
        painter.drawRect(14, 10, 13, 44);
        painter.drawRect(37, 10, 13, 44);
        break;
    case Glyph::StepBack:
        painter.drawRect(44, 14, 8, 36);
        arrow(38, 10, 18);
        break;
    case Glyph::StepForward:
        painter.drawRect(12, 14, 8, 36);
        arrow(26, 54, 18);
        break;
    case Glyph::ToStart:
        painter.drawRect(6, 14, 7, 36);
        arrow(36, 13, 18);
        arrow(58, 35, 18);
        break;
    }
    painter.end();
    return {QPixmap::fromImage(image)};
}

} // namespace icd
