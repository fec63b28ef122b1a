#include "widgets/panels/errors_view.h"

#include "widgets/style/controls.h"
#include "widgets/style/theme.h"

#include <QGridLayout>
#include <QLabel>

namespace icd {
namespace {

constexpr int mostPlottedRows = 2000;

} // namespace

ErrorsView::ErrorsView(RunController& controller)
    : EvaluationView(controller, Task::Regression),
      m_againstActual(described(
          new ThemedPlot, "Predicted against actual",
          "One mark for each test row. A perfect prediction lies on the line. Click one to see why it gets its own.")),
      m_residuals(described(new ThemedPlot, "Residuals",
                            "What each prediction leaves over. A bend means that the points miss something, and a fan "
                            "that some rows are noisier."))
{
    auto* grid = new QGridLayout(this);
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

void ErrorsView::redraw()
{
    draw(*m_againstActual, false);
    draw(*m_residuals, true);
}

QPointF ErrorsView::placeOf(int testRow, bool residuals) const
{
    const FeatureEncoding label = dataset()->encoding.predictedLabel();
    const double predicted = label.decode(evaluation()->answers.numbers()[testRow]);
    return {predicted, label.decode(dataset()->test.labels.numbers()[testRow]) - (residuals ? predicted : 0)};
}

void ErrorsView::draw(ThemedPlot& plot, bool residuals) const
{
    const Look look = Look::current();
    plot.clearPlottables();
    plot.clearItems();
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
    QCPGraph* selected = addMarks({}, look.accent, 1, 10);
    inside->addToLegend();
    outside->addToLegend();
    std::vector<bool> isOutside(evaluation()->rows);
    for (const int row : evaluation()->mistakes)
        isOutside[row] = true;
    for (int row = 0; row < evaluation()->rows; ++row) {
        const bool isSelected =
            selection() && std::ranges::binary_search(*selection(), RealRows(*dataset()).ofTest(row));
        const QPointF place = placeOf(row, residuals);
        if (row < mostPlottedRows || (isSelected && selected->dataCount() < mostPlottedRows))
            (isSelected ? selected : isOutside[row] ? outside : inside)->addData(place.x(), place.y());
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
    const QString name = qs(printable(dataset()->table->label().name, 24));
    plot.xAxis->setLabel("predicted " + name);
    plot.yAxis->setLabel(residuals ? "actual less predicted" : "actual " + name);
    plot.replot(QCustomPlot::rpQueuedReplot);
}

void ErrorsView::selectAt(const ThemedPlot& plot, bool residuals, QPointF pixel)
{
    if (!evaluation() || dataset() != controller().view().data)
        return;
    std::pair nearest(8.0, -1);
    for (int row = 0; row < std::min(mostPlottedRows, evaluation()->rows); ++row) {
        const QPointF place = placeOf(row, residuals);
        const QPointF mark(plot.xAxis->coordToPixel(place.x()), plot.yAxis->coordToPixel(place.y()));
        nearest = std::min(nearest, {QLineF(pixel, mark).length(), row});
    }
    controller().selectRows(nearest.second < 0 ? std::vector<int>()
                                               : std::vector{RealRows(*dataset()).ofTest(nearest.second)});
}

} // namespace icd
