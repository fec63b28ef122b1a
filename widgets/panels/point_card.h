#pragma once

#include "core/desktop/session/frame.h"

#include <QPainter>

namespace icd {

/// Shades from 0 to 1, as a picture with one pixel for each.
QImage imageOf(const Matrix& shades);

/// Draws the gallery's card of one point.
class CardPainter {
public:
    /// With a `pictureWidth`, the points and their nearest rows are pictures.
    CardPainter(QPainter& painter, const Frame& frame, const LabelledRows& points, int pictureWidth);

    static QSize leastSize(const QFontMetrics& metrics, int pictureWidth);
    void draw(const QRect& cell, int point, bool isSelected);

private:
    void drawText(const QRectF& area, const QString& text, const QColor& colour, Qt::Alignment side = Qt::AlignLeft);
    void drawValues(const QRectF& area, int point, const PointCard& card);
    void drawPictures(const QRectF& area, int point, const PointCard& card);

    QPainter& m_painter;
    const Frame& m_frame;
    const Dataset& m_data;
    const LabelledRows& m_points;
    int m_pictureWidth;
    double m_line; ///< Its height.
};

/// What a card says in words, for its tooltip and for screen readers.
QString cardText(const Frame& frame, const LabelledRows& points, int point);

} // namespace icd
