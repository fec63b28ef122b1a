#include "widgets/lessons/chart_plot.h"

#include "widgets/stage/stage_axis.h"
#include "widgets/style/controls.h"
#include "widgets/style/sketch_painter.h"

namespace icd {

QSharedPointer<QCPAxisTicker> tickerOf(const Chart& chart, int direction)
{
    if (direction == 1 || chart.categories.empty()) {
        const QSharedPointer<QCPAxisTicker> numbers = tickerIn(chart.units.at(direction));
        numbers->setTickCount(direction == 0 ? 4 : 3);
        return numbers;
    }
    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    for (int place = 0; place < std::ssize(chart.categories); ++place)
        names->addTick(place, qs(chart.categories[place]));
    return names;
}

void ChartPlot::setChart(Chart chart)
{
    m_chart = std::move(chart);
    restyle();
    replot(rpQueuedReplot);
}

void ChartPlot::restyle()
{
    ThemedPlot::restyle();
    clearPlottables();
    for (const Series& series : m_chart.series) {
        QCPAbstractPlottable* drawn = addSeries(series);
        drawn->setName(qs(series.name));
        if (!series.name.empty())
            drawn->addToLegend();
    }
    for (const auto& [direction, axis] : {std::pair(0, xAxis), {1, yAxis}}) {
        axis->setTicker(tickerOf(m_chart, direction));
        axis->setRange(m_chart.range(direction).first, m_chart.range(direction).second);
    }
    xAxis->setLabel(qs(m_chart.xLabel));
    yAxis->setLabel(qs(m_chart.yLabel));

    // In a line above the plot, where it can hide nothing.
    legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
    legend->setMargins({});
    legend->setVisible(legend->itemCount() > 0);
    const int strip = legend->itemCount() > 0 ? fontMetrics().height() + 10 : 0;
    axisRect()->setMinimumMargins({10, 10 + strip, 14, 10});
    axisRect()->insetLayout()->setAutoMargins(QCP::msNone);
    axisRect()->insetLayout()->setMargins({0, -strip, 0, 0});
    axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignTop | Qt::AlignRight);
}

void ChartPlot::updateLayout()
{
    // Names along the bottom shrink until they stand apart.
    QFont type = yAxis->tickLabelFont();
    double widest = 1;
    for (const std::string& name : m_chart.categories)
        widest = std::max(widest, QFontMetricsF(type).horizontalAdvance(qs(name)) + 3);
    const double room =
        (viewport().width() - 4.5 * fontMetrics().height()) / std::max<double>(1, xAxis->range().size());
    if (!m_chart.categories.empty())
        type.setPointSizeF(type.pointSizeF() * std::clamp(room / widest, 0.4, 1.0));
    xAxis->setTickLabelFont(type);
    ThemedPlot::updateLayout();
}

QCPAbstractPlottable* ChartPlot::addSeries(const Series& series)
{
    const QVector<double> x(series.x.begin(), series.x.end());
    const QVector<double> y(series.y.begin(), series.y.end());
    const QColor colour = colourOf(series.ink);
    if (series.style == Series::Style::Bars) {
        auto* bars = new QCPBars(xAxis, yAxis);
        bars->setData(x, y);
        bars->setWidth(series.barWidth);
        bars->setPen(Qt::NoPen);
        bars->setBrush(colour);
        return bars;
    }
    QCPGraph* graph = addGraph();
    graph->setData(x, y);
    if (series.ink.opacity < 1) // A backdrop, which may be long and jagged, and so slow to draw with a wide pen.
        graph->setPen(QPen(colour, 0));
    else
        graph->setPen(QPen(colour, 2 * magnification(), series.ink.role == Ink::Faint ? Qt::DotLine : Qt::SolidLine));
    if (series.style == Series::Style::Dots)
        graph->setLineStyle(QCPGraph::lsNone);
    if (series.style == Series::Style::Dots || x.size() == 1)
        graph->setScatterStyle({QCPScatterStyle::ssDisc, colour, (x.size() > 20 ? 3 : 8) * magnification()});
    return graph;
}

} // namespace icd
