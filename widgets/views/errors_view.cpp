#include "widgets/views/errors_view.h"

#include "widgets/style/controls.h"
#include "widgets/style/theme.h"

#include <QGridLayout>
#include <QLabel>

namespace icd {
namespace {

constexpr int mostPlottedRows = 2000;

} // namespace

ErrorsView::ErrorsView(RunController& controller)
    : RunView(controller), m_againstActual(described(new ThemedPlot, "Real against predicted",
                                                     "One mark for each held-out row. A perfect prediction lies on the "
                                                     "line. Click one to see why it gets its own.")),
      m_residuals(described(new ThemedPlot, "Residuals",
                            "What each prediction leaves over. A bend means that the points miss something, and a fan "
                            "that some rows are noisier."))
{
    auto* grid = new QGridLayout;
    paperLayout(this)->addLayout(grid);
    for (const bool residuals : {false, true}) {
        ThemedPlot* plot = residuals ? m_residuals : m_againstActual;
        const int column = residuals ? 1 : 0;
        plot->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        grid->addWidget(headingLabel(plot->accessibleName()), 0, column);
        grid->addWidget(plot, 1, column);
        grid->setColumnStretch(column, 1);
        connect(plot, &QCustomPlot::mousePress, this, [this, plot, residuals](const QMouseEvent* event) {
            if (event->button() == Qt::LeftButton)
                selectAt(*plot, residuals, event->position());
        });
    }
    m_againstActual->showLegend(Qt::AlignTop | Qt::AlignLeft);
    grid->setRowStretch(1, 1);
}

void ErrorsView::follow()
{
    if (!hasChanged({frame().findings, controller().view().selection}))
        return;
    m_findings = frame().info->data->training.isRegression() ? frame().findings : nullptr;
    for (ThemedPlot* plot : {m_againstActual, m_residuals}) {
        plot->clearPlottables();
        plot->clearItems();
        if (m_findings)
            draw(*plot, plot == m_residuals);
        plot->replot(QCustomPlot::rpQueuedReplot);
    }
}

QPointF ErrorsView::placeOf(int place, bool residuals) const
{
    const FeatureEncoding& label = m_findings->data->encoding.label.value();
    const double predicted = label.decode(m_findings->heldOut.answers.numbers()[place]);
    return {predicted, label.decode(m_findings->heldOut.labels.numbers()[place]) - (residuals ? predicted : 0)};
}

void ErrorsView::draw(ThemedPlot& plot, bool residuals) const
{
    const Look look = Look::current();
    const auto addMarks = [&](const QString& name, QColor colour, float opacity, double size) {
        QCPGraph* marks = plot.addGraph();
        colour.setAlphaF(opacity);
        marks->setLineStyle(QCPGraph::lsNone);
        marks->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssCircle, QPen(colour, 0), colour, size));
        marks->setName(name);
        return marks;
    };
    QCPGraph* inside = addMarks("within its 90% interval", look.classColour(0), 0.4F, 4);
    QCPGraph* outside = addMarks("outside it", look.classColour(1), 0.8F, 5.5);
    QCPGraph* selected = addMarks({}, look.accent, 0.9F, 7);
    inside->addToLegend();
    outside->addToLegend();
    const AnsweredRows& rows = m_findings->heldOut;
    const Selection& selection = controller().view().selection;
    for (int place = 0; place < rows.size(); ++place) {
        const bool isSelected = selection && std::ranges::binary_search(*selection, rows.rows[place]);
        const float label = rows.labels.numbers()[place];
        const bool isOutside =
            label < rows.answers.numbers(LowerEnd)[place] || label > rows.answers.numbers(UpperEnd)[place];
        if (const QPointF at = placeOf(place, residuals);
            place < mostPlottedRows || (isSelected && selected->dataCount() < mostPlottedRows))
            (isSelected ? selected : isOutside ? outside : inside)->addData(at.x(), at.y());
    }
    plot.rescaleAxes();
    if (!residuals)
        plot.xAxis->setRange(plot.xAxis->range().expanded(plot.yAxis->range()));
    const double reach = std::max(std::abs(plot.yAxis->range().lower), std::abs(plot.yAxis->range().upper));
    plot.yAxis->setRange(residuals ? QCPRange(-reach, reach) : plot.xAxis->range());
    auto* perfect = new QCPItemStraightLine(&plot); // The plot owns it.
    const QCPRange across = plot.xAxis->range();
    perfect->point1->setCoords(across.lower, residuals ? 0 : across.lower);
    perfect->point2->setCoords(across.upper, residuals ? 0 : across.upper);
    perfect->setPen(QPen(look.ink, 1, Qt::DashLine));
    for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
        axis->scaleRange(1.06);
        axis->ticker()->setTickCount(4);
    }
    const QString name = qs(printable(m_findings->data->table->label().name, 24));
    plot.xAxis->setLabel("predicted " + name);
    plot.yAxis->setLabel(residuals ? "real − predicted" : "real " + name);
}

void ErrorsView::selectAt(const ThemedPlot& plot, bool residuals, QPointF pixel)
{
    if (!m_findings || m_findings->data != controller().view().data)
        return;
    std::pair nearest(8.0, -1);
    for (int row = 0; row < std::min(mostPlottedRows, m_findings->heldOut.size()); ++row) {
        const QPointF place = placeOf(row, residuals);
        const QPointF mark(plot.xAxis->coordToPixel(place.x()), plot.yAxis->coordToPixel(place.y()));
        nearest = std::min(nearest, {QLineF(pixel, mark).length(), row});
    }
    controller().selectRows(nearest.second < 0 ? std::vector<int>()
                                               : std::vector{m_findings->heldOut.rows[nearest.second]});
}

} // namespace icd
