#include "widgets/style/diagram_widget.h"

#include "widgets/figures/figure_dialog.h"
#include "widgets/style/controls.h"
#include "widgets/style/save_dialogs.h"
#include "widgets/style/sketch_painter.h"
#include "widgets/style/theme.h"
#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>
#include <qcustomplot.h>

namespace icd {

namespace {

QFont smallerFont(QFont font)
{
    font.setPointSizeF(0.86 * font.pointSizeF());
    return font;
}

QRectF rectOf(const Diagram::Area& area)
{
    return {area.left, area.top, area.width, area.height};
}

void paintDiagram(QPainter& painter, const Diagram& diagram, const QFont& font)
{
    const Look look = Look::current();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Diagram::Patch& patch : diagram.patches)
        painter.fillRect(rectOf(patch.area), colourOf(patch.ink));
    for (const Diagram::Stroke& stroke : diagram.strokes) {
        QPolygonF line;
        for (const Eigen::Vector2d& corner : stroke.corners) // A thin line is sharp in the middle of a pixel.
            line << (stroke.width > 1 ? QPointF(corner.x(), corner.y())
                                      : QPointF(std::floor(corner.x()) + 0.5, std::floor(corner.y()) + 0.5));
        painter.setPen(QPen(colourOf(stroke.ink), stroke.width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(line);
    }
    painter.setPen(QPen(look.paper, 1));
    for (const Diagram::Disc& disc : diagram.discs) {
        painter.setBrush(colourOf(disc.ink));
        painter.drawEllipse({disc.centre.x(), disc.centre.y()}, disc.radius + 0.5, disc.radius + 0.5);
    }
    for (const Diagram::Words& words : diagram.words) {
        QFont own = words.isTitle ? font : smallerFont(font);
        own.setWeight(words.isTitle ? QFont::Medium : QFont::Normal);
        painter.setFont(own);
        painter.setPen(words.isTitle ? look.ink : look.faint);
        const Qt::Alignment side =
            std::array{Qt::AlignLeft, Qt::AlignHCenter, Qt::AlignRight}.at(static_cast<std::size_t>(words.side));
        const QString text = words.side == Diagram::Side::Right
                                 ? qs(words.text)
                                 : QFontMetricsF(own).elidedText(qs(words.text), Qt::ElideRight, words.area.width);
        painter.drawText(rectOf(words.area), side.toInt() | Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip,
                         text);
    }
}

} // namespace

DiagramWidget::DiagramWidget(std::function<void(int)> choose) : m_choose(std::move(choose))
{
    setMouseTracking(true);
}

void DiagramWidget::setDiagram(LayOut layOut)
{
    m_layOut = std::move(layOut);
    update();
}

Diagram DiagramWidget::diagram() const
{
    return m_layOut ? m_layOut({1.0 * width(), 1.0 * height(), line()}) : Diagram();
}

double DiagramWidget::line() const
{
    return 1.1 * QFontMetricsF(smallerFont(font())).height();
}

std::optional<Diagram::Spot> DiagramWidget::spotAt(QPointF place) const
{
    for (const Diagram::Spot& spot : diagram().spots) {
        if (rectOf(spot.area).contains(place))
            return spot;
    }
    return {};
}

bool DiagramWidget::event(QEvent* event)
{
    const auto* help = event->type() == QEvent::ToolTip ? static_cast<QHelpEvent*>(event) : nullptr;
    const std::optional<Diagram::Spot> spot = help != nullptr ? spotAt(help->pos()) : std::nullopt;
    if (!spot)
        return QWidget::event(event);
    QToolTip::showText(help->globalPos(), "<qt>" + qs(spot->text).toHtmlEscaped().replace('\n', "<br>") + "</qt>", this,
                       rectOf(spot->area).toRect());
    return true;
}

void DiagramWidget::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(m_hovered, withOpacity(Look::current().accent, 0.08F));
    paintDiagram(painter, diagram(), font());
}

void DiagramWidget::mouseMoveEvent(QMouseEvent* event)
{
    const std::optional<Diagram::Spot> spot = m_choose ? spotAt(event->position()) : std::nullopt;
    setCursor(spot ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (const QRectF area = spot ? rectOf(spot->area) : QRectF(); std::exchange(m_hovered, area) != area)
        update();
}

void DiagramWidget::mousePressEvent(QMouseEvent* event)
{
    if (const std::optional<Diagram::Spot> spot = spotAt(event->position());
        spot && m_choose && event->button() == Qt::LeftButton)
        m_choose(spot->bin);
}

void DiagramWidget::leaveEvent(QEvent* /*event*/)
{
    m_hovered = {};
    update();
}

void DiagramWidget::contextMenuEvent(QContextMenuEvent* event)
{
    const auto paint = [layOut = m_layOut, own = line()](QCPPainter& painter, QSize size) {
        painter.translate(own, 0);
        paintDiagram(painter, layOut({size.width() - 2 * own, 1.0 * size.height(), own}), QApplication::font());
    };
    if (m_layOut)
        offerPicture({fileNameOf(accessibleName().toStdString()), paint}, *this, event->globalPos());
}

} // namespace icd
