#include "widgets/dialogs/paint_canvas.h"

#include "widgets/style/controls.h"
#include "widgets/style/marks.h"

#include <QMouseEvent>

namespace icd {
namespace {

constexpr std::size_t maxStrokesUndone = 100;

} // namespace

PaintCanvas::PaintCanvas(Painting painting) : m_painting(std::move(painting))
{
    describeControl(this, "Canvas",
                    "Drag to paint; the right button erases. With the keyboard, the arrows move the brush and the "
                    "space bar uses it.");
    setMinimumSize(560, 520);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
}

void PaintCanvas::setRadius(double radius)
{
    m_radius = radius;
    update();
}

void PaintCanvas::setCurve(bool isCurve)
{
    beginStroke();
    m_painting.setCurve(isCurve);
    update();
    emit changed();
}

void PaintCanvas::clear()
{
    beginStroke();
    m_painting.clear();
    update();
    emit changed();
}

void PaintCanvas::paintEvent(QPaintEvent* /*event*/)
{
    const Look look = Look::current();
    const auto pixelOf = [&](double x, double y) { return QPointF(x * width(), (1 - y) * height()); };
    QPainter painter(this);
    painter.fillRect(rect(), look.paper);
    MarkPainter marks(painter, Mark::TrainingRow, 3);
    for (const Painting::Dot& dot : m_painting.dots())
        marks.stamp(pixelOf(dot.x, dot.y), m_painting.isCurve() ? 0 : dot.label);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(m_tool == eraser ? QPen(look.ink, 1.5, Qt::DashLine) : QPen(look.classColour(m_tool), 1.5));
    painter.drawEllipse(pixelOf(m_cursor.x(), m_cursor.y()), m_radius * width(), m_radius * height());
}

void PaintCanvas::mousePressEvent(QMouseEvent* event)
{
    beginStroke();
    mouseMoveEvent(event);
}

void PaintCanvas::mouseMoveEvent(QMouseEvent* event)
{
    m_cursor = {event->position().x() / width(), 1 - event->position().y() / height()};
    if (event->buttons() != Qt::NoButton)
        apply(event->buttons().testFlag(Qt::RightButton) ? eraser : m_tool);
    update();
}

void PaintCanvas::keyPressEvent(QKeyEvent* event)
{
    static const std::map<int, QPointF> moves{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, 1}}, {Qt::Key_Down, {0, -1}}};
    if (const auto move = moves.find(event->key()); move != moves.end()) {
        const QPointF next = m_cursor + move->second / 40;
        m_cursor = {std::clamp(next.x(), 0.0, 1.0), std::clamp(next.y(), 0.0, 1.0)};
    } else if (event->key() == Qt::Key_Space) {
        beginStroke();
        apply(m_tool);
    } else {
        QWidget::keyPressEvent(event);
    }
    update();
}

void PaintCanvas::beginStroke()
{
    m_future.clear();
    m_past.push_back(m_painting);
    if (m_past.size() > maxStrokesUndone)
        m_past.erase(m_past.begin());
}

void PaintCanvas::apply(int tool)
{
    if (tool == eraser)
        m_painting.erase(m_cursor.x(), m_cursor.y(), m_radius);
    else
        m_painting.spray({m_cursor.x(), m_cursor.y(), tool}, m_radius);
    emit changed();
}

void PaintCanvas::shift(std::vector<Painting>& from, std::vector<Painting>& to)
{
    if (from.empty())
        return;
    to.push_back(std::exchange(m_painting, from.back()));
    from.pop_back();
    update();
    emit changed();
}

} // namespace icd
