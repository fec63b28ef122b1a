#pragma once

#include "core/data/examples/painting.h"

#include <QWidget>

namespace icd {

/// Where the brush and the eraser work. The right button always erases.
class PaintCanvas : public QWidget {
    Q_OBJECT

public:
    static constexpr int eraser = -1;

    explicit PaintCanvas(Painting painting);

    const Painting& painting() const { return m_painting; }
    /// A class, or `eraser`.
    void setTool(int tool) { m_tool = tool; }
    /// As a share of the canvas's side.
    void setRadius(double radius);
    void setCurve(bool isCurve);
    void clear();
    void undo() { shift(m_past, m_future); }
    void redo() { shift(m_future, m_past); }

signals:
    void changed();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void beginStroke();
    void apply(int tool);
    void shift(std::vector<Painting>& from, std::vector<Painting>& to);

    Painting m_painting;
    std::vector<Painting> m_past, m_future;
    QPointF m_cursor{0.5, 0.5};
    int m_tool = 0;
    double m_radius = 0.05;
};

} // namespace icd
