#include "widgets/panels/calibration_plot.h"

#include "core/base/text.h"
#include "widgets/style/controls.h"

namespace icd {

CalibrationPlot::CalibrationPlot()
{
    describeControl(this, "Calibration",
                    "Test rows, grouped by their probability. On the diagonal it can be taken at its word, as costs "
                    "assume. The bars are 95% intervals.");
    yAxis->setLabel("share that was");
    xAxis->setRange(-0.02, 1.02);
    yAxis->setRange(-0.02, 1.02);
}

void CalibrationPlot::setBins(const std::vector<CalibrationBin>& bins, const std::vector<std::string>& classes)
{
    const Look look = Look::current();
    xAxis->setLabel("probability of " + (classes.size() == 2 ? qs(printable(classes[1], 20)) : "the likeliest class"));
    clearPlottables();
    QCPGraph* ideal = addGraph();
    ideal->setData({0, 1}, {0, 1});
    ideal->setPen(QPen(look.faint, 0, Qt::DashLine));
    QCPGraph* curve = addGraph();
    curve->setPen(QPen(look.accent, 1.6));
    curve->setScatterStyle(plotMark(0, look.accent));
    auto* intervals = new QCPErrorBars(xAxis, yAxis); // The plot owns it.
    intervals->setDataPlottable(curve);
    intervals->setPen(QPen(look.faint));
    for (const CalibrationBin& bin : bins) {
        curve->addData(bin.stated, bin.observed);
        intervals->addData(bin.observed - bin.low, bin.high - bin.observed);
    }
    replot(rpQueuedReplot);
}

} // namespace icd
