#include "widgets/lessons/lesson_stage.h"
#include "widgets/lessons/slide_figure.h"

namespace icd {

LessonStage::LessonStage(LessonPlayer& player, bool isFirst) : m_player(player), m_isFirst(isFirst)
{
    setFocusPolicy(Qt::NoFocus);
}

void LessonStage::setPicture(const StagePicture& picture)
{
    Scene shown = sceneOf(picture);
    shown.selected = pointer() == Exhibit::Pointer::PlacesPoints ? m_selected : -1;
    setScene(std::move(shown));
    setCursor(pointer() == Exhibit::Pointer::Nothing ? Qt::ArrowCursor : Qt::CrossCursor);
}

void LessonStage::mousePressEvent(QMouseEvent* event)
{
    m_isDragging = event->button() == Qt::LeftButton && pointer() != Exhibit::Pointer::Nothing &&
                   axisRect()->rect().contains(event->pos());
    if (!m_isDragging)
        return;
    m_selected = pointAt(event->position());
    if (pointer() == Exhibit::Pointer::MovesQuery)
        moveHandle(positionOf(event->position()));
    else if (m_selected < 0)
        addPoint(positionOf(event->position()));
    else
        changeSelected([](LabelledRows&) {}); // To show the selection.
}

void LessonStage::mouseMoveEvent(QMouseEvent* event)
{
    if (m_isDragging)
        moveHandle(positionOf(event->position()));
}

void LessonStage::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    m_isDragging = false;
}

void LessonStage::contextMenuEvent(QContextMenuEvent* event)
{
    m_selected = pointer() == Exhibit::Pointer::PlacesPoints ? pointAt(event->pos()) : -1;
    if (m_selected >= 0)
        removeSelected();
    else
        StagePlot::contextMenuEvent(event);
}

bool LessonStage::takeKey(const QKeyEvent& event)
{
    const bool placesPoints = pointer() == Exhibit::Pointer::PlacesPoints;
    const Eigen::Vector2f stride = strideOfKey(event.key());
    const std::optional<Eigen::Vector2f> from = handle();
    if (from && !stride.isZero() && event.modifiers().testFlag(Qt::ShiftModifier)) {
        moveHandle(*from + stride);
    } else if (placesPoints && event.key() == Qt::Key_A) {
        addPoint(scene().region.centre());
    } else if (placesPoints && event.key() == Qt::Key_N && m_player.choices().placed.size() > 0) {
        m_selected = (m_selected + 1) % m_player.choices().placed.size();
        changeSelected([](LabelledRows&) {});
    } else if (placesPoints && event.key() == Qt::Key_L) {
        changeSelected([&](Context& placed) {
            placed.labels.assign(m_selected, placed.labels.ofStratum((placed.labels.classes()[m_selected] + 1) %
                                                                     placed.labels.classCount()));
        });
    } else if (placesPoints && event.key() == Qt::Key_Delete) {
        removeSelected();
    } else {
        return false;
    }
    return true;
}

Exhibit::Pointer LessonStage::pointer() const
{
    return m_isFirst && m_player.slide() ? m_player.card()->exhibit->pointer : Exhibit::Pointer::Nothing;
}

std::optional<Eigen::Vector2f> LessonStage::handle() const
{
    const Choices& choices = m_player.choices();
    if (pointer() == Exhibit::Pointer::MovesQuery)
        return choices.queryAmong(scene().info->overview->training);
    if (pointer() == Exhibit::Pointer::PlacesPoints && m_selected >= 0 && m_selected < choices.placed.size())
        return choices.placed.features.row(m_selected).transpose();
    return {};
}

void LessonStage::moveHandle(const Eigen::Vector2f& position)
{
    const Region& region = scene().region;
    const Eigen::Vector2f inside(std::clamp(position.x(), region.left, region.right),
                                 std::clamp(position.y(), region.bottom, region.top));
    if (pointer() == Exhibit::Pointer::MovesQuery) {
        Choices choices = m_player.choices();
        choices.query = inside;
        m_player.choose(std::move(choices));
    } else {
        changeSelected([&](Context& placed) { placed.features.row(m_selected) = inside; });
    }
}

void LessonStage::addPoint(const Eigen::Vector2f& position)
{
    Choices choices = m_player.choices();
    Context& placed = choices.placed;
    if (placed.size() >= choices.mostPoints)
        return;
    const LabelledRows& rows = scene().info->overview->training;
    m_selected = placed.size();
    placed = placed.with(
        {position.transpose(), rows.labels.pick({nearestRows(position.transpose(), rows.features, 1)[0].row})});
    m_player.choose(std::move(choices));
}

void LessonStage::changeSelected(const std::function<void(Context&)>& change)
{
    if (!handle())
        return;
    Choices choices = m_player.choices();
    change(choices.placed);
    m_player.choose(std::move(choices));
}

void LessonStage::removeSelected()
{
    changeSelected([&](Context& placed) {
        placed = placed.without(m_selected);
        m_selected = placed.size() - 1;
    });
}

} // namespace icd
