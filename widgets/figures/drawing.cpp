#include "widgets/figures/drawing.h"

#include "widgets/stage/stage_header.h"
#include "widgets/style/theme.h"

#include <qcustomplot.h>

namespace icd {
namespace {

constexpr int figureMargin = 10;

/// Returns the height that it takes, from the top or the bottom of `area`.
int drawWords(QPainter& painter, const QRect& area, const QString& words, Qt::Alignment side)
{
    QRect taken;
    if (words.isEmpty())
        return 0;
    painter.setPen(Look::current().ink);
    painter.drawText(area, static_cast<int>(side) | Qt::TextWordWrap, words, &taken);
    return taken.height() + 4;
}

void paintWithWords(QCPPainter& painter, const Drawing& drawing, QSize size, const FigureStyle& style)
{
    painter.fillRect(QRect({}, size + QSize(1, 1)), Look::current().paper);
    QRect rest = QRect({}, size).marginsRemoved({figureMargin, 4, figureMargin, 4});
    QFont heading = QApplication::font();
    heading.setPointSizeF(1.3 * heading.pointSizeF());
    heading.setBold(true);
    painter.setFont(heading);
    rest.setTop(rest.top() + drawWords(painter, rest, style.title, Qt::AlignTop | Qt::AlignHCenter));
    painter.setFont(QApplication::font());
    if (style.hasKey)
        rest.setBottom(rest.bottom() - drawWords(painter, rest, drawing.key, Qt::AlignBottom));
    if (const int line = QFontMetrics(painter.font()).height() + 4; style.hasKey && drawing.hasMarks) {
        rest.setBottom(rest.bottom() - line);
        drawKey(painter, QRect(rest.left(), rest.bottom(), rest.width(), line), false);
    }
    painter.save();
    painter.translate(0, rest.top());
    drawing.paint(painter, {size.width(), std::max(1, rest.height())});
    painter.restore();
}

} // namespace

Figure styledFigure(const Drawing& drawing, const FigureStyle& style)
{
    const double zoom = static_cast<double>(style.fontSize) / QFontInfo(QApplication::font()).pixelSize();
    const auto paint = [drawing, style, zoom](QCPPainter& painter) {
        painter.scale(zoom, zoom);
        paintWithWords(painter, drawing, style.size / zoom, style);
    };
    return {style.size, paint, 1};
}

Figure plainFigure(const Drawing& drawing, QSize size)
{
    return {size, [drawing, size](QCPPainter& painter) { paintWithWords(painter, drawing, size, {}); }};
}

} // namespace icd
