#pragma once

#include "widgets/style/theme.h"

#include "core/base/matrix.h"
#include <QIcon>
#include <QPainter>

namespace icd {

/// As in the paper's Figure 1: test rows have a dark rim, and distilled points a white one.
enum class Mark : std::uint8_t { TrainingRow, TestRow, SelectedRow, Point };

/// Draws many marks of one kind and size.
class MarkPainter {
public:
    static constexpr int anyClass = -1; ///< A grey circle.

    MarkPainter(QPainter& painter, Mark mark, double radius, const Look& look = Look::current());

    /// At the exact position, for marks that move.
    void draw(QPointF centre, int label);
    /// From a cached picture where the device has pixels, which is many times faster.
    void stamp(QPointF centre, int label);

private:
    void drawShape(QPainter& painter, QPointF centre, int label) const;

    QPainter& m_painter;
    Look m_look;
    Mark m_mark;
    double m_radius;
    double m_pixelRatio; ///< 0 for a vector device.
    std::vector<QImage> m_stamps;
};

/// `direction` has length 1.
void drawArrowHead(QPainter& painter, QPointF tip, QPointF direction, double length, const QColor& colour);

QIcon classIcon(int label, const Look& look = Look::current());

/// Shades from 0 to 1, as a picture with one pixel for each.
QImage imageOf(const Matrix& shades);

enum class Glyph : std::uint8_t { Play, Pause, StepBack, StepForward, ToStart };

/// The player's symbols, drawn in one colour so that they suit either theme.
QIcon glyphIcon(Glyph glyph, const QColor& colour);

} // namespace icd
