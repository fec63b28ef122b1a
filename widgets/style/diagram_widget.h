#pragma once

#include "core/findings/diagram.h"
#include <QWidget>

namespace icd {

/// Paints a Diagram, laid out for whatever size it has. It can be copied or saved as a picture.
class DiagramWidget : public QWidget {
public:
    using LayOut = std::function<Diagram(const DiagramRoom&)>;

    /// `choose` gets the bin of a spot that is clicked.
    explicit DiagramWidget(std::function<void(int)> choose = {});

    /// An empty one leaves it blank.
    void setDiagram(LayOut layOut);
    Diagram diagram() const;
    /// The height of a line of its smaller text.
    double line() const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    std::optional<Diagram::Spot> spotAt(QPointF place) const;

    LayOut m_layOut;
    std::function<void(int)> m_choose;
    QRectF m_hovered;
};

} // namespace icd
