#pragma once

#include "widgets/lessons/lesson_player.h"
#include "widgets/stage/stage_plot.h"

namespace icd {

/// A stage on which the reader moves a query or places points, if the card's exhibit asks for that.
class LessonStage : public StagePlot {
public:
    /// Only the first stage takes input.
    LessonStage(LessonPlayer& player, bool isFirst);

    void setPicture(const StagePicture& picture);
    /// False for a key that it has no use for. It never has the focus, since some cards have no stage.
    bool takeKey(const QKeyEvent& event);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override {}
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    Exhibit::Pointer pointer() const;
    /// Of the query, or of the selected point.
    std::optional<Eigen::Vector2f> handle() const;
    void moveHandle(const Eigen::Vector2f& position);
    void addPoint(const Eigen::Vector2f& position);
    /// Does nothing unless a point is selected.
    void changeSelected(const std::function<void(Context&)>& change);
    void removeSelected();

    LessonPlayer& m_player;
    bool m_isFirst;
    bool m_isDragging = false;
    int m_selected = -1;
};

} // namespace icd
