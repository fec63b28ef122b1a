#pragma once

#include "widgets/style/theme.h"

#include <qcustomplot.h>

namespace icd {

/// A mark with a class's shape, at the size that plots use.
QCPScatterStyle plotMark(int shape, const QColor& colour);

/// A plot that follows the theme, the font and the screen's pixel density, and can be copied or saved as a picture.
class ThemedPlot : public QCustomPlot {
public:
    explicit ThemedPlot(QWidget* parent = nullptr);

    void showLegend(Qt::Alignment corner);

protected:
    /// Applies the look to the axes and the legend. Subclasses add what is theirs.
    virtual void restyle();
    /// How much larger than usual the font is, as in presenter mode. Marks grow with it.
    double magnification() const;

    void changeEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
};

} // namespace icd
