#pragma once

#include "widgets/figures/figure.h"

#include <QString>

namespace icd {

/// Something that can be drawn at any size, in the application's font.
struct Drawing {
    QString name; ///< For its file.
    std::function<void(QCPPainter&, QSize)> paint;
    QString key = {};      ///< Such as the step and the score.
    bool hasMarks = false; ///< Of points and rows, which its key explains too.
};

struct FigureStyle {
    QSize size{1600, 1000}; ///< In pixels, as is the next. Marks and lines grow with the font.
    int fontSize = 22;
    QString title = {};
    bool hasKey = true;
};

Figure styledFigure(const Drawing& drawing, const FigureStyle& style);
/// As it would be in a widget of that size, with its key under it.
Figure plainFigure(const Drawing& drawing, QSize size);

} // namespace icd
