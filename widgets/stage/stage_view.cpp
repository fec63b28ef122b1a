#include "widgets/stage/stage_view.h"

#include "widgets/style/controls.h"
#include "widgets/style/marks.h"

namespace icd {

StageView::StageView(RunController& controller, Side side) : m_controller(controller), m_side(side)
{
    describeControl(this, side == Side::Main ? "Stage" : "Second stage",
                    "The large marks are the context; the shading is what the model predicts from it. Drag a point, or "
                    "double-click to add one. Click a row to see why it gets its prediction, or a class above to see "
                    "it alone. Scroll to zoom. F1 lists the keys.");
    setFocusPolicy(Qt::StrongFocus);
    connect(&controller, &RunController::frameChanged, this, &StageView::follow);
    connect(&controller, &RunController::ticked, this, [this] {
        if (isVisible())
            glideOn();
    });
}

void StageView::follow()
{
    const Scene next = m_side == Side::Main ? m_controller.mainScene() : m_controller.baselineScene();
    if (scene().info && next.info && scene().info->data != next.info->data) { // What it began on is gone.
        m_gesture = Gesture::None;
        showLasso({});
    }
    if (isVisible() && next.info && next.pane.snapshot)
        setScene(next, m_gesture != Gesture::Dragging && !next.pane.snapshot->edited);
}

bool StageView::event(QEvent* event)
{
    // Over the plane, a tooltip would cover the very prediction that the cursor asks about.
    if (event->type() == QEvent::ToolTip && axisRect()->rect().contains(static_cast<QHelpEvent*>(event)->pos()))
        return true;
    return StagePlot::event(event);
}

void StageView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton || !scene().info)
        return;
    if (const int label = classAt(event->position()); label >= 0) {
        m_controller.isolate(label == m_controller.onlyClass() ? -1 : label);
        return;
    }
    if (event->modifiers().testFlag(Qt::ShiftModifier)) {
        m_gesture = Gesture::Lassoing;
        m_outline = QPolygonF{event->position()};
        m_controller.setHover({});
        return;
    }
    const int point = isEditable() ? pointAt(event->position()) : -1;
    m_gesture = point >= 0 ? Gesture::PressedPoint : Gesture::PressedPlane;
    m_lastPixel = event->position();
    if (point >= 0)
        m_controller.select(point);
    m_controller.setHover({});
}

void StageView::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF pixel = event->position();
    const bool hasLeftPress = (pixel - m_lastPixel).manhattanLength() > 3;
    if (m_gesture == Gesture::PressedPoint && hasLeftPress)
        m_gesture = Gesture::Dragging;
    if (m_gesture == Gesture::PressedPlane && hasLeftPress)
        m_gesture = Gesture::Panning;

    if (m_gesture == Gesture::Dragging) {
        m_controller.dragSelected(positionOf(pixel));
    } else if (m_gesture == Gesture::Panning) {
        m_controller.setRegion(
            m_controller.view().region.shifted(positionOf(std::exchange(m_lastPixel, pixel)) - positionOf(pixel)));
    } else if (m_gesture == Gesture::Lassoing) {
        showLasso(m_outline << pixel);
    } else if (m_gesture == Gesture::None && isEditable()) {
        hover(pixel);
    }
}

void StageView::hover(QPointF pixel)
{
    const bool isOverPoint = pointAt(pixel) >= 0;
    const bool probes = !isOverPoint && axisRect()->rect().contains(pixel.toPoint());
    const int row = probes ? rowAt(pixel) : -1;
    setCursor(isOverPoint                       ? Qt::OpenHandCursor
              : row >= 0 || classAt(pixel) >= 0 ? Qt::PointingHandCursor
                                                : Qt::ArrowCursor);
    m_controller.setHover(probes ? std::optional(row >= 0 ? placeOf(row) : positionOf(pixel)) : std::nullopt, row);
}

int StageView::classAt(QPointF pixel) const
{
    const std::vector<QRectF>& entries = legendEntries();
    const auto found = std::ranges::find_if(entries, [&](const QRectF& entry) { return entry.contains(pixel); });
    return found == entries.end() ? -1 : static_cast<int>(found - entries.begin());
}

void StageView::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton)
        return;
    const Gesture ended = std::exchange(m_gesture, Gesture::None);
    if (ended == Gesture::Dragging) {
        m_controller.dropSelected();
    } else if (ended == Gesture::Lassoing) {
        m_controller.selectRows(rowsWithin(m_outline));
        showLasso({});
    } else if (ended == Gesture::PressedPlane && isEditable()) {
        const int row = axisRect()->rect().contains(event->pos()) ? rowAt(event->position()) : -1;
        m_controller.selectRows(row >= 0 ? std::vector{row} : std::vector<int>());
    }
}

void StageView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (classAt(event->position()) >= 0)
        mousePressEvent(event);
    if (!isEditable() || event->button() != Qt::LeftButton || !axisRect()->rect().contains(event->pos()))
        return;
    if (pointAt(event->position()) >= 0)
        m_controller.togglePin();
    else
        m_controller.addPoint(positionOf(event->position()));
}

void StageView::wheelEvent(QWheelEvent* event)
{
    const auto factor = static_cast<float>(std::pow(0.85, event->angleDelta().y() / 120.0));
    m_controller.setRegion(m_controller.view().region.scaled(factor, positionOf(event->position())));
}

void StageView::leaveEvent(QEvent* /*event*/)
{
    m_controller.setHover({});
}

void StageView::keyPressEvent(QKeyEvent* event)
{
    const Region region = m_controller.view().region;
    const Eigen::Vector2f stride = strideOfKey(event->key());
    if (stride.isZero(0))
        QWidget::keyPressEvent(event);
    else if (event->modifiers().testFlag(Qt::ShiftModifier))
        m_controller.nudgeSelected(stride);
    else if (event->modifiers().testFlag(Qt::ControlModifier))
        m_controller.setRegion(region.shifted(4 * stride));
    else if (event->modifiers().testFlag(Qt::AltModifier))
        m_controller.setHover(m_controller.view().hover.value_or(region.centre()) + stride);
    else if (stride.x() != 0)
        m_controller.step(stride.x() > 0);
}

void StageView::contextMenuEvent(QContextMenuEvent* event)
{
    if (!isEditable())
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const int point = pointAt(event->pos()); point >= 0) {
        m_controller.select(point);
        addClassActions(menu->addMenu("&Relabel as"), [this](int label) { m_controller.relabelSelected(label); });
        menu->addAction(scene().pane.snapshot->pinned[point] ? "Un&pin" : "&Pin", &m_controller,
                        &RunController::togglePin);
        menu->addAction("&Delete", &m_controller, &RunController::removeSelected);
    } else {
        addClassActions(menu->addMenu("&Add a point of"),
                        [this, place = positionOf(event->pos())](int label) { m_controller.addPoint(place, label); });
    }
    menu->addSeparator();
    QMenu* only = menu->addMenu("&Show only");
    only->addAction("All classes", this, [this] { m_controller.isolate(-1); });
    addClassActions(only, [this](int label) { m_controller.isolate(label); });
    menu->addAction("&Fit the view", &m_controller, &RunController::fit);
    menu->addAction("&Copy picture", this, [this] { copyFigure(figureOf(scene(), size())); });
    menu->popup(event->globalPos());
}

void StageView::showEvent(QShowEvent* /*event*/)
{
    replot(rpQueuedReplot); // In an event of its own, since the change of view already takes one.
    follow();
}

void StageView::addClassActions(QMenu* menu, const std::function<void(int)>& choose)
{
    const std::vector<std::string>& classes = scene().info->data->encoding.strata;
    for (int label = 0; label < std::ssize(classes); ++label)
        menu->addAction(classIcon(label, Look::of(scene().info->data->encoding)), menuText(classes[label]), this,
                        [choose, label] { choose(label); });
}

} // namespace icd
