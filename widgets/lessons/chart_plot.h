#pragma once

#include "core/desktop/lessons/slide.h"
#include "widgets/style/themed_plot.h"

namespace icd {

/// Across (0) or up (1).
QSharedPointer<QCPAxisTicker> tickerOf(const Chart& chart, int direction);

class ChartPlot : public ThemedPlot {
public:
    void setChart(Chart chart);

protected:
    void restyle() override;
    void updateLayout() override;

private:
    QCPAbstractPlottable* addSeries(const Series& series);

    Chart m_chart;
};

} // namespace icd
