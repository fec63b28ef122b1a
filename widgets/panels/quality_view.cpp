#include "widgets/panels/quality_view.h"

#include "widgets/panels/decision_panel.h"
#include "widgets/style/marks.h"

namespace icd {

namespace {

constexpr int mostClassesThatFit = 10;

} // namespace

QualityView::QualityView(RunController& controller)
    : EvaluationView(controller, Task::Classification),
      m_roc(described(new ThemedPlot, "ROC curves",
                      "For each class against the rest: how many of its rows are found, for how many false alarms.")),
      m_calibration(new CalibrationPlot),
      m_table(tableView(&m_confusion, "Confusion matrix",
                        "How many test rows of each true class (rows) got each predicted class (columns). Click a "
                        "number to select its rows."))
{
    m_roc->xAxis->setLabel("false positive rate");
    m_roc->yAxis->setLabel("true positive rate");
    m_roc->xAxis->setRange(-0.01, 1);
    m_roc->yAxis->setRange(0, 1.02);
    m_roc->showLegend(Qt::AlignBottom | Qt::AlignRight);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance("8888"));

    for (QWidget* part : std::initializer_list<QWidget*>{m_table, m_roc, m_calibration})
        part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    auto* grid = new QGridLayout(this);
    grid->addWidget(headingLabel("True class (rows) by prediction"), 0, 0);
    grid->addWidget(headingLabel("ROC, each class against the rest"), 0, 1);
    grid->addWidget(m_table, 1, 0);
    grid->addWidget(m_roc, 1, 1);
    grid->addWidget(new DecisionPanel(controller), 2, 0, 2, 1);
    grid->addWidget(headingLabel("Calibration"), 2, 1);
    grid->addWidget(m_calibration, 3, 1);
    for (const int row : {1, 3})
        grid->setRowStretch(row, 1);
    grid->setColumnStretch(0, 4);
    grid->setColumnStretch(1, 3);
    connect(m_table, &QTableView::clicked, this,
            [this](const QModelIndex& cell) { selectCell(cell.row(), cell.column() - 1); });
}

void QualityView::redraw()
{
    drawRoc(dataset()->encoding.classes());
    m_calibration->setBins(evaluation()->calibration, dataset()->encoding.classes());
    fillConfusion(*dataset());
}

void QualityView::selectCell(int actual, int predicted)
{
    const Frame& frame = controller().frame();
    if (!frame.main.evaluation)
        return;
    const Dataset& data = *frame.info->data;
    std::vector<int> rows;
    for (int row = 0; row < frame.main.evaluation->rows; ++row) {
        if (data.test.labels.classes()[row] == actual &&
            (predicted < 0 || frame.main.evaluation->predicted[row] == predicted))
            rows.push_back(RealRows(data).ofTest(row));
    }
    controller().selectRows(std::move(rows));
}

void QualityView::drawRoc(const std::vector<std::string>& classes)
{
    const Look look = Look::current();
    m_roc->clearPlottables();
    QCPGraph* chance = m_roc->addGraph();
    chance->setData({0, 1}, {0, 1});
    chance->setPen(QPen(look.faint, 0, Qt::DashLine));
    for (int label = 0; label < std::ssize(classes); ++label) {
        auto* curve = new QCPCurve(m_roc->xAxis, m_roc->yAxis); // The plot owns it.
        for (const RocPoint& point : evaluation()->roc[label])
            curve->addData(point.falsePositiveRate, point.truePositiveRate);
        curve->setPen(QPen(look.classColour(label), 1.6));
        curve->setScatterStyle(plotMark(label, look.classColour(label)));
        curve->setScatterSkip(curve->dataCount() / 8);
        curve->setName(qs(printable(classes[label], 16)));
        if (std::ssize(classes) <= mostClassesThatFit) // Otherwise the table beside it is the legend.
            curve->addToLegend();
    }
    m_roc->legend->setVisible(m_roc->legend->itemCount() > 0);
    m_roc->replot(QCustomPlot::rpQueuedReplot);
}

void QualityView::fillConfusion(const Dataset& data)
{
    const std::vector<std::string>& classes = data.encoding.classes();
    Eigen::MatrixXi selected = Eigen::MatrixXi::Zero(std::ssize(classes), std::ssize(classes));
    for (const int row : selection() ? *selection() : std::vector<int>()) {
        if (const int testRow = RealRows(data).testRowOf(row); testRow >= 0 && testRow < evaluation()->rows)
            ++selected(data.test.labels.classes()[testRow], evaluation()->predicted[testRow]);
    }
    QStringList headings{""};
    for (const std::string& name : classes)
        headings << qs(printable(name));
    m_confusion.setContents(
        headings, static_cast<int>(classes.size()),
        [headings, selected, counts = evaluation()->confusion,
         look = Look::current()](int row, int column) -> TextTableModel::Cell {
            if (column == 0)
                return {headings[row + 1], {}, classIcon(row)};
            const int count = counts(row, column - 1);
            const float share = static_cast<float>(count) / static_cast<float>(std::max(1, counts.row(row).sum()));
            if (const int marked = selected(row, column - 1); marked > 0)
                return {QString(counts.rows() <= 4 ? "%1 of %2" : "%1/%2").arg(marked).arg(count),
                        count,
                        {},
                        look.dark ? look.accent : look.accent.lighter(170)};
            return {QString::number(count), count, {}, look.regionColour(column - 1, std::sqrt(share))};
        });
    m_table->horizontalHeader()->setSectionResizeMode(
        std::ssize(classes) <= mostClassesThatFit ? QHeaderView::Stretch : QHeaderView::Interactive);
    if (std::ssize(classes) > mostClassesThatFit)
        m_table->horizontalHeader()->setDefaultSectionSize(fontMetrics().averageCharWidth() * 13);
    m_table->verticalHeader()->setDefaultSectionSize(
        std::clamp((m_table->height() - 40) / static_cast<int>(classes.size()), fontMetrics().height(), 60));
}

} // namespace icd
