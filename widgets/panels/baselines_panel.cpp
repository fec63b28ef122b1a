#include "widgets/panels/baselines_panel.h"

#include "widgets/style/controls.h"

#include "core/findings/finding_table.h"
#include "widgets/style/theme.h"
#include <QEvent>
#include <QHeaderView>

namespace icd {

BaselinesPanel::BaselinesPanel(RunController& controller)
    : m_controller(controller),
      m_table(new TableView(
          &m_model, "Rivals",
          "Other learners on the same split. Click one to see it beside the stage, and again to hide it."))
{
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setFocusPolicy(Qt::TabFocus);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->hide();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(m_table);

    connect(m_table, &QTableView::clicked, this, [this](const QModelIndex& index) { toggleBeside(index.row()); });

    connect(&controller, &RunController::detailsChanged, this, [this, &controller] { follow(controller.frame()); });
    connect(&controller, &RunController::detailsChanged, this, &BaselinesPanel::markTheOneBeside);
}

void BaselinesPanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::FontChange)
        fitTable();
}

void BaselinesPanel::follow(const Frame& frame)
{
    const std::shared_ptr<const Evaluation> own = frame.baselines ? frame.main.evaluation : nullptr;
    if (std::pair(std::exchange(m_scores, frame.baselines), std::exchange(m_own, own)) ==
        std::pair(frame.baselines, own))
        return;
    const auto rows = static_cast<int>(m_scores ? m_scores->size() : 0);
    QStringList headings{"On the test rows"};
    for (const Metric& metric : (rows > 0 ? m_scores->front().scores : Scores()).metrics().first(3))
        headings << QString(metric.title).replace("accuracy", "acc."); // The panel is narrow.
    m_model.setContents(
        headings, rows + (rows > 0 ? 1 : 0),
        [=, rivals = m_scores, data = frame.info->data](int row, int column) -> TextTableModel::Cell {
            const QColor ground = row == rows ? withOpacity(Look::current().faint, 0.15F) : QColor();
            if (column == 0)
                return {row == rows ? "these points" : qs(rivals->at(row).learner->name), {}, {}, ground};
            const Scores scores = row < rows ? rivals->at(row).scores
                                  : own      ? own->scores
                                             : Scores::none(data->training.task());
            return {
                qs(metricText(data->encoding, scores, scores.metrics()[column - 1], data->test.size())), 0, {}, ground};
        });
    fitTable();
    m_table->setVisible(rows > 0);
}

void BaselinesPanel::fitTable()
{
    if (m_model.rowCount() == 0)
        return;
    QHeaderView& header = *m_table->horizontalHeader();
    header.setSectionResizeMode(QHeaderView::Fixed);
    m_table->resizeColumnsToContents();
    m_table->resizeRowsToContents();
    const int frame = 2 * m_table->frameWidth();
    m_table->setMinimumWidth(header.length() + frame);
    m_table->setFixedHeight(header.sizeHint().height() + m_table->verticalHeader()->length() + frame);
    header.setSectionResizeMode(0, QHeaderView::Stretch);
}

bool BaselinesPanel::isBeside(int row) const
{
    const ViewRequest& view = m_controller.view();
    return row < std::ssize(*m_scores) && view.baseline == Baseline::Learner &&
           view.baselineName == m_scores->at(row).learner->name;
}

void BaselinesPanel::toggleBeside(int row)
{
    if (isBeside(row) || row == std::ssize(*m_scores))
        m_controller.setBaseline(Baseline::None);
    else
        m_controller.setBaseline(Baseline::Learner, m_scores->at(row).learner->name);
}

void BaselinesPanel::markTheOneBeside()
{
    QItemSelection marked;
    for (int row = 0; row < m_model.rowCount(); ++row) {
        if (isBeside(row))
            marked.select(m_model.index(row, 0), m_model.index(row, m_model.columnCount() - 1));
    }
    m_table->selectionModel()->select(marked, QItemSelectionModel::ClearAndSelect);
}

} // namespace icd
