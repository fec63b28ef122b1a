#include "widgets/views/quality_view.h"

#include "widgets/style/marks.h"
#include "widgets/views/decision_panel.h"
#include <QHeaderView>

namespace icd {

namespace {

constexpr int mostClassesThatFit = 10;

} // namespace

QualityView::QualityView(RunController& controller)
    : RunView(controller),
      m_roc(described(new ThemedPlot, "ROC curves",
                      "As the threshold falls: how many of a class's rows are found, for how many false alarms.")),
      m_calibration(described(new DiagramWidget, "Calibration", keyToCalibration)), m_confusionKey(keyLabel()),
      m_rocKey(keyLabel()),
      m_table(new TableView(
          &m_confusion, "Confusion matrix",
          "How many rows of each real class got each predicted class. Click a number to select its rows."))
{
    m_roc->xAxis->setLabel("share of the others that are false alarms");
    m_roc->yAxis->setLabel("share found");
    m_roc->xAxis->setRange(-0.01, 1.01);
    m_roc->yAxis->setRange(0, 1.02);
    m_roc->showLegend(Qt::AlignBottom | Qt::AlignRight);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setFrameShape(QFrame::NoFrame);
    for (QWidget* part : std::initializer_list<QWidget*>{m_table, m_roc, m_calibration})
        part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    QLabel* calibrationKey = keyLabel();
    calibrationKey->setText(keyToCalibration);

    auto* grid = new QGridLayout;
    paperLayout(this)->addLayout(grid);
    grid->setHorizontalSpacing(28);
    grid->addLayout(headingRow("Right and wrong", m_confusionKey), 0, 0);
    grid->addLayout(headingRow("ROC curve", m_rocKey), 0, 1);
    grid->addWidget(m_table, 1, 0);
    grid->addWidget(m_roc, 1, 1);
    grid->addWidget(new DecisionPanel(controller), 2, 0, 2, 1);
    grid->addLayout(headingRow("Calibration", calibrationKey), 2, 1);
    grid->addWidget(m_calibration, 3, 1);
    for (const int row : {1, 3})
        grid->setRowStretch(row, 1);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);
    connect(m_table, &QTableView::clicked, this,
            [this](const QModelIndex& cell) { selectCell(cell.row(), cell.column() - 1); });
}

void QualityView::follow()
{
    const std::shared_ptr<const Focus> focus = frame().focus;
    if (!hasChanged({focus}))
        return;
    m_roc->clearPlottables();
    m_roc->replot(QCustomPlot::rpQueuedReplot);
    if (!focus || focus->findings->data->training.isRegression()) {
        m_calibration->setDiagram({});
        m_confusion.setContents({}, 0, {});
        return;
    }
    drawRoc(*focus);
    fillConfusion(*focus);
    m_calibration->setDiagram(
        [focus](const DiagramRoom& room) { return calibrationDiagram(focus->heldOut, *focus->findings, room); });
}

void QualityView::selectCell(int actual, int predicted)
{
    const std::shared_ptr<const Findings> findings = frame().findings;
    if (!findings || findings->data->training.isRegression())
        return;
    const AnsweredRows& tuning = findings->tuning;
    const std::vector<int> classes = frame().decision.classesFor(tuning.answers.probabilities());
    std::vector<int> rows;
    for (int place = 0; place < tuning.size(); ++place) {
        if (tuning.labels.stratum(place) == actual && (predicted < 0 || classes[place] == predicted))
            rows.push_back(tuning.rows[place]);
    }
    const Encoding& encoding = findings->data->encoding;
    controller().selectRows(std::move(rows),
                            qs(classText(encoding, actual) +
                               (predicted < 0 ? "" : ", predicted as " + printable(encoding.strata[predicted]))));
}

void QualityView::drawRoc(const Focus& focus)
{
    const Look look = Look::current();
    const Encoding& encoding = focus.findings->data->encoding;
    const auto classes = static_cast<int>(encoding.strata.size());
    QCPGraph* chance = m_roc->addGraph();
    chance->setData({0, 1}, {0, 1});
    chance->setPen(QPen(look.faint, 0, Qt::DashLine));
    for (const int label : classes == 2 ? std::vector{focus.findings->outputFor({})} : indices(classes)) {
        auto* curve = new QCPCurve(m_roc->xAxis, m_roc->yAxis); // The plot owns it.
        for (const RocPoint& point : focus.roc[label])
            curve->addData(point.falsePositiveRate, point.truePositiveRate);
        curve->setPen(QPen(look.classColour(label), classes > mostClassesThatFit ? 0 : 2));
        curve->setScatterStyle(plotMark(label, look.classColour(label)));
        curve->setScatterSkip(curve->dataCount() / 8);
        curve->setName(qs(classText(encoding, label)));
        if (classes <= mostClassesThatFit) // Otherwise the table beside it is the legend.
            curve->addToLegend();
    }
    m_roc->legend->setVisible(m_roc->legend->itemCount() > 0);
    m_rocKey->setText(
        qs("On " + counted(focus.heldOut.size(), focus.selection ? "selected held-out row" : "held-out row")));
}

void QualityView::fillConfusion(const Focus& focus)
{
    const AnsweredRows& tuning = focus.findings->tuning;
    const std::vector<std::string>& classes = focus.findings->data->encoding.classes();
    const std::vector<int> predicted = frame().decision.classesFor(tuning.answers.probabilities());
    const Eigen::MatrixXi counts = confusion(predicted, tuning.labels.classes(), std::ssize(classes));
    Eigen::MatrixXi selected = Eigen::MatrixXi::Zero(counts.rows(), counts.cols());
    for (int place = 0; focus.selection && place < tuning.size(); ++place)
        selected(tuning.labels.stratum(place), predicted[place]) +=
            std::ranges::binary_search(*focus.selection, tuning.rows[place]) ? 1 : 0;

    QStringList headings{"real"};
    for (const std::string& name : classes)
        headings << (classes.size() <= 4 ? "predicted " : "") + qs(printable(name));
    m_confusion.setContents(
        headings, static_cast<int>(classes.size()),
        [=, look = Look::current()](int row, int column) -> TextTableModel::Cell {
            if (column == 0)
                return {qs(printable(classes[row])), {}, classIcon(row)};
            const int count = counts(row, column - 1);
            const float share = static_cast<float>(count) / static_cast<float>(std::max(1, counts.row(row).sum()));
            if (const int marked = selected(row, column - 1); marked > 0)
                return {QString(counts.rows() <= 4 ? "%1 of %2" : "%1/%2").arg(marked).arg(count),
                        count,
                        {},
                        withOpacity(look.accent, 0.4F)};
            return {QString::number(count), count, {}, look.regionColour(column - 1, std::sqrt(share))};
        });
    m_table->verticalHeader()->setDefaultSectionSize(
        std::clamp((m_table->height() - 40) / static_cast<int>(classes.size()), fontMetrics().height(), 56));
    m_confusionKey->setText(
        qs(fmt::format("On {}. The test rows are kept for a last check.", counted(tuning.size(), "held-out row"))));
}

} // namespace icd
