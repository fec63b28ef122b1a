#pragma once

#include "widgets/stage/stage_plot.h"
#include "widgets/window/run_controller.h"

namespace icd {

/// The live stage. The main one can be edited; the baseline's only follows its zoom and pan.
class StageView : public StagePlot {
public:
    enum class Side : std::uint8_t { Main, Baseline };

    StageView(RunController& controller, Side side);

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    enum class Gesture : std::uint8_t { None, PressedPoint, Dragging, PressedPlane, Panning, Lassoing };

    void follow();
    void hover(QPointF pixel);
    /// In the legend, or -1.
    int classAt(QPointF pixel) const;
    bool isEditable() const { return m_side == Side::Main && scene().info; }
    void addClassActions(QMenu* menu, const std::function<void(int)>& choose);

    RunController& m_controller;
    Side m_side;
    Gesture m_gesture = Gesture::None;
    QPointF m_lastPixel;
    QPolygonF m_outline; ///< Of the lasso.
};

} // namespace icd
