#include "widgets/style/themed_plot.h"

#include "widgets/figures/figure_dialog.h"
#include "widgets/style/save_dialogs.h"

namespace icd {

QCPScatterStyle plotMark(int shape, const QColor& colour)
{
    return {QTransform::fromScale(4, 4).map(Look::classShape(shape)), Qt::NoPen, colour, 6};
}

ThemedPlot::ThemedPlot(QWidget* parent) : QCustomPlot(parent)
{
    setAutoAddPlottableToLegend(false);
    setLocale(QLocale::c());
    setPlottingHint(QCP::phCacheLabels, false); // Its cache keeps the old pixel density.
    ThemedPlot::restyle();
}

void ThemedPlot::restyle()
{
    const Look look = Look::current();
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    setBackground(look.paper);
    for (QCPAxis* axis : {xAxis, yAxis, yAxis2}) {
        axis->setBasePen(QPen(look.faint));
        axis->setTickPen(QPen(look.faint));
        axis->setTickLength(0, 4);
        axis->setSubTicks(false);
        axis->setTickLabelColor(look.faint);
        axis->setTickLabelFont(small);
        axis->setLabelColor(look.ink);
        axis->setLabelFont(font());
        axis->grid()->setVisible(false);
    }
    legend->setBrush(QColor(look.paper.red(), look.paper.green(), look.paper.blue(), 200));
    legend->setBorderPen(Qt::NoPen);
    legend->setTextColor(look.ink);
    legend->setFont(small);
    legend->setRowSpacing(-2);
}

double ThemedPlot::magnification() const
{
    return font().pointSizeF() / QApplication::font().pointSizeF();
}

void ThemedPlot::showLegend(Qt::Alignment corner)
{
    legend->setVisible(true);
    axisRect()->insetLayout()->setInsetAlignment(0, corner);
}

void ThemedPlot::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        restyle();
        replot(rpQueuedReplot);
    }
    QCustomPlot::changeEvent(event);
}

void ThemedPlot::paintEvent(QPaintEvent* event)
{
    // QCustomPlot 2.1.0 reads the density only once, and would blur after a move from laptop to projector.
    if (!qFuzzyCompare(bufferDevicePixelRatio(), devicePixelRatioF())) {
        setBufferDevicePixelRatio(devicePixelRatioF());
        replot(rpQueuedRefresh);
    }
    QCustomPlot::paintEvent(event);
}

void ThemedPlot::resizeEvent(QResizeEvent* /*event*/)
{
    // QCustomPlot's own redraws at once, and a change of view resizes a plot several times in one event.
    setViewport(rect());
    replot(rpQueuedReplot);
}

void ThemedPlot::contextMenuEvent(QContextMenuEvent* event)
{
    const auto paint = [this](QCPPainter& painter, QSize size) {
        toPainter(&painter, size.width(), size.height());
        replot(rpQueuedReplot);
    };
    offerPicture({fileNameOf(accessibleName().toStdString()), paint}, *this, event->globalPos());
}

} // namespace icd
