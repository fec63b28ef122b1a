#pragma once

#include <QColor>
#include <QPainterPath>

namespace icd {

/// Sets the whole application's palette. Views follow it through `Look::current`.
void applyTheme(bool dark);

inline QColor withOpacity(QColor colour, float opacity)
{
    colour.setAlphaF(opacity);
    return colour;
}

struct Encoding;

struct Look {
    bool dark = false;
    QColor paper;
    QColor ink;
    QColor faint; ///< For what should recede.
    QColor accent;

    int bands = 0; ///< Of a numeric label. They then take the classes' place, as circles along one scale of colours.

    int firstColour = 0; ///< If it is later, the marks are circles, in colours that no class has.

    static constexpr int shapeCount = 10;

    static Look ofTheme(bool dark, int bands = 0);
    static Look current(int bands = 0);
    static Look of(const Encoding& encoding);

    /// For the thin lines between things.
    QColor rule() const { return withOpacity(faint, 0.22F); }
    bool hasShapes() const { return bands == 0 && firstColour == 0; }

    // The one table of classes' colours and shapes, for points and regions alike.
    QColor classColour(int label) const;
    static const QPainterPath& classShape(int label); ///< About as large as a circle of radius 1.

    /// A region's colour, from `paper` at a margin of 0 to a tint of the class's colour at 1.
    QColor regionColour(int label, float margin) const;
};

} // namespace icd
