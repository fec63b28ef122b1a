#include "widgets/panels/curves_plot.h"

#include "widgets/style/controls.h"

namespace icd {

CurvesPlot::CurvesPlot(RunController& controller)
    : m_controller(controller), m_unsettled(addGraph()), m_settled(addGraph()), m_best(addGraph()),
      m_cursor(new QCPItemStraightLine(this)), m_readout(new QCPTextElement(this))
{
    describeControl(this, "Curves",
                    "The star is the best step by this curve. Steps on its dotted part cannot be chosen, since their "
                    "cells are not yet rounded to real values. Click to go to a step.");
    setMinimumHeight(120);
    plotLayout()->insertRow(0);
    plotLayout()->addElement(0, 0, m_readout);
    plotLayout()->setRowSpacing(0);
    m_readout->setMinimumSize(10, 0);
    xAxis->setLabel("step");
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->ticker()->setTickCount(3);
        axis->setLabelPadding(1);
        axis->setPadding(2);
    }
    m_best->setLineStyle(QCPGraph::lsNone);
    CurvesPlot::restyle();
    connect(&controller, &RunController::detailsChanged, this, &CurvesPlot::follow);
}

void CurvesPlot::restyle()
{
    ThemedPlot::restyle();
    const Look look = Look::current();
    m_unsettled->setPen(QPen(look.faint, 1.5, Qt::DotLine));
    m_settled->setPen(QPen(look.accent, 2));
    m_best->setScatterStyle(
        QCPScatterStyle(QTransform::fromScale(2.5, 2.5).map(Look::classShape(6)), Qt::NoPen, look.ink, 12));
    m_cursor->setPen(QPen(look.faint, 0, Qt::DashLine));

    m_readout->setTextColor(look.ink);
    m_readout->setFont(xAxis->tickLabelFont());
}

void CurvesPlot::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_history)
        return;
    m_hoveredStep = std::clamp(qRound(xAxis->pixelToCoord(event->position().x())), 0, m_history->last()->step);
    if (event->buttons().testFlag(Qt::LeftButton))
        m_controller.seek(*m_hoveredStep);
    placeCursor();
}

void CurvesPlot::mousePressEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
}

void CurvesPlot::leaveEvent(QEvent* /*event*/)
{
    m_hoveredStep.reset();
    placeCursor();
}

void CurvesPlot::showEvent(QShowEvent* /*event*/)
{
    follow();
}

void CurvesPlot::follow()
{
    const Frame& frame = m_controller.frame();
    if (!frame.info || !isVisible())
        return;
    if (std::exchange(m_history, frame.history) != frame.history) {
        for (QCPGraph* curve : {m_unsettled, m_settled, m_best})
            curve->data()->clear();
        const Snapshot& best = m_history->best();
        const bool isByAuc = !best.heldOutLoss && !best.context.isRegression();
        for (const SnapshotPtr& step : m_history->snapshots()) {
            if (!step->validation || step->heldOutLoss.has_value() != best.heldOutLoss.has_value())
                continue;
            const double value = step->heldOutLoss ? *step->heldOutLoss
                                 : isByAuc         ? step->validation->primary()
                                                   : step->validation->loss();
            (best.isRounded && !step->isRounded ? m_unsettled : m_settled)->addData(step->step, value);
            if (step->step == best.step)
                m_best->addData(step->step, value);
        }
        m_name = isByAuc ? "validation AUC" : "held-out loss";
        yAxis->setLabel(m_name + (isByAuc ? ": higher is better" : ": lower is better"));
        yAxis->rescale();
        yAxis->setRange(yAxis->range().center(), std::max(0.004, 1.16 * yAxis->range().size()), Qt::AlignCenter);
    }
    xAxis->setRange(0, std::max(1.0, std::min(1.05 * frame.finalStep, 50 + 1.25 * m_history->last()->step)));
    placeCursor();
}

void CurvesPlot::placeCursor()
{
    if (!m_history)
        return;
    const int step = m_hoveredStep.value_or(m_controller.snapshot()->step);
    std::tuple nearest(std::numeric_limits<double>::infinity(), 0.0, undefinedScore);
    for (const QCPGraph* curve : {m_unsettled, m_settled}) {
        for (const QCPGraphData& point : *curve->data())
            nearest = std::min(nearest, {std::abs(point.key - step), point.key, point.value});
    }
    m_readout->setText(
        QString("step %1: %2 %3").arg(std::get<1>(nearest)).arg(m_name, scoreText(std::get<2>(nearest))));
    m_cursor->point1->setCoords(step, 0);
    m_cursor->point2->setCoords(step, 1);
    replot(rpQueuedReplot);
}

} // namespace icd
