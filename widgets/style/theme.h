#pragma once

#include <QColor>
#include <QPainterPath>

namespace icd {

/// Sets the whole application's palette. Views follow it through `Look::current`.
void applyTheme(bool dark);

struct Look {
    bool dark = false;
    QColor paper;
    QColor ink;
    QColor faint; ///< For what should recede.
    QColor accent;

    static Look current();

    // The one table of classes' colours and shapes, for points and regions alike.
    QColor classColour(int label) const;
    static const QPainterPath& classShape(int label); ///< About as large as a circle of radius 1.

    /// A region's colour, from `paper` at a margin of 0 to a tint of the class's colour at 1.
    QColor regionColour(int label, float margin) const;
};

} // namespace icd
