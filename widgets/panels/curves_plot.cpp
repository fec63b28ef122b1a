#include "widgets/panels/curves_plot.h"

#include "widgets/style/controls.h"

namespace icd {

CurvesPlot::CurvesPlot(RunController& controller)
    : m_controller(controller), m_batchLoss(addGraph()), m_validationLoss(addGraph()),
      m_validationScore(addGraph(xAxis, yAxis2)), m_best(addGraph(xAxis, yAxis2)),
      m_cursor(new QCPItemStraightLine(this)), m_readout(new QCPTextElement(this))
{
    describeControl(
        this, "Curves",
        "Each batch's loss (faint), and the loss and the AUC or R² on validation rows. The star is the best step. "
        "Click to go to a step.");
    setMinimumHeight(190);
    plotLayout()->insertRow(0);
    plotLayout()->addElement(0, 0, m_readout);
    plotLayout()->setRowSpacing(0);
    m_readout->setMinimumSize(10, 0);
    yAxis2->setVisible(true);
    xAxis->setLabel("step");
    yAxis->setLabel("loss");
    yAxis2->setLabel("validation AUC");
    for (QCPAxis* axis : {xAxis, yAxis, yAxis2}) {
        axis->ticker()->setTickCount(3);
        axis->setLabelPadding(1);
        axis->setPadding(2);
    }
    m_best->setLineStyle(QCPGraph::lsNone);
    // The key goes under the plot, where it hides nothing.
    axisRect()->insetLayout()->take(legend);
    plotLayout()->addElement(2, 0, legend);
    plotLayout()->setRowStretchFactor(2, 0.001);
    legend->setVisible(true);
    legend->setWrap(2);
    legend->setMargins({8, 0, 0, 2});
    legend->setIconSize(16, 10);
    for (const auto& [curve, name] : {std::pair(m_validationLoss, "validation loss"),
                                      {m_batchLoss, "batch loss"},
                                      {m_validationScore, "validation AUC"},
                                      {m_best, "best step"}}) {
        curve->setName(name);
        curve->addToLegend();
    }
    CurvesPlot::restyle();
    connect(&controller, &RunController::detailsChanged, this, &CurvesPlot::follow);
}

void CurvesPlot::restyle()
{
    ThemedPlot::restyle();
    const Look look = Look::current();
    QColor pale = look.faint;
    pale.setAlphaF(0.4F);
    m_batchLoss->setPen(QPen(pale, 0));
    m_validationLoss->setPen(QPen(look.ink, 1.5));
    m_validationScore->setPen(QPen(look.accent, 2));
    m_best->setScatterStyle(
        QCPScatterStyle(QTransform::fromScale(2.5, 2.5).map(Look::classShape(6)), Qt::NoPen, look.ink, 12));
    m_cursor->setPen(QPen(look.faint, 0, Qt::DashLine));
    yAxis2->setLabelColor(look.accent);
    yAxis2->setTickLabelColor(look.accent);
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
        for (QCPGraph* curve : {m_batchLoss, m_validationLoss, m_validationScore, m_best})
            curve->data()->clear();
        for (const CurvePoint& point : m_history->curve()) {
            if (point.loss)
                m_batchLoss->addData(point.step, *point.loss);
            if (!point.validation)
                continue;
            m_validationLoss->addData(point.step, point.validation->loss());
            m_validationScore->addData(point.step, point.validation->primary());
            if (point.step == frame.bestStep)
                m_best->addData(point.step, point.validation->primary());
        }
        m_validationScore->setName(qs("validation " + Scores::none(frame.info->data->training.task()).primaryName()));
        yAxis2->setLabel(m_validationScore->name());
        yAxis->rescale();
        yAxis->setRange(0, std::max(0.01, 1.05 * yAxis->range().upper));
        bool found = false;
        const QCPRange scores = m_validationScore->getValueRange(found);
        yAxis2->setRange(scores.lower - 0.005, scores.upper + std::max(0.002, 0.1 * scores.size()));
    }
    xAxis->setRange(0, std::max(1.0, std::min(1.05 * frame.finalStep, 50 + 1.25 * m_history->last()->step)));
    placeCursor();
}

void CurvesPlot::placeCursor()
{
    if (!m_history)
        return;
    const int step = m_hoveredStep.value_or(m_controller.snapshot()->step);
    const CurvePoint& nearest = *std::ranges::min_element(m_history->curve(), {}, [&](const CurvePoint& point) {
        return std::pair(!point.validation, std::abs(point.step - step));
    });
    const Scores scores = nearest.validation.value_or(Scores());
    m_readout->setText(QString("step %1: loss %2, %3 %4")
                           .arg(nearest.step)
                           .arg(scoreText(scores.loss()), qs(scores.primaryName()), scoreText(scores.primary())));
    m_cursor->point1->setCoords(step, 0);
    m_cursor->point2->setCoords(step, 1);
    replot(rpQueuedReplot);
}

} // namespace icd
