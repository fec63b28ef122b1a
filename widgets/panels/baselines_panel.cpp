#include "widgets/panels/baselines_panel.h"

#include "widgets/style/controls.h"

#include <QEvent>
#include <QHeaderView>

namespace icd {

BaselinesPanel::BaselinesPanel(RunController& controller)
    : m_controller(controller),
      m_table(
          tableView(&m_model, "Rivals",
                    "Other learners on the same split. Click one to see it beside the stage, and again to hide it."))
{
    QPushButton* button =
        pushButton("Compare with rivals", "Train XGBoost, a random forest and other contexts on the same split (C).");
    button->setFocusPolicy(Qt::TabFocus);
    m_button = button;
    m_table->setFocusPolicy(Qt::TabFocus);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->hide();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(m_table);
    column->addWidget(button);

    connect(m_table, &QTableView::clicked, this, [this](const QModelIndex& index) { toggleBeside(index.row()); });
    connect(button, &QPushButton::clicked, &controller, [&controller] { controller.fitBaselines(); });
    connect(&controller, &RunController::frameChanged, this, [this, &controller] { follow(controller.frame()); });
    connect(&controller, &RunController::detailsChanged, this, &BaselinesPanel::markTheOneBeside);
}

void BaselinesPanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::FontChange)
        fitTable();
}

void BaselinesPanel::follow(const Frame& frame)
{
    if (std::exchange(m_scores, frame.baselines) == frame.baselines)
        return;
    const auto rows = static_cast<int>(m_scores ? m_scores->size() : 0);
    QStringList headings{"Rival"};
    for (const Metric& metric : (rows > 0 ? m_scores->front().scores : Scores()).metrics().first(3))
        headings << QString(metric.title).replace("accuracy", "Acc."); // The panel is narrow.
    m_model.setContents(headings, rows, [scores = m_scores](int row, int column) {
        const BaselineScore& baseline = scores->at(row);
        if (column == 0)
            return TextTableModel::Cell{qs(baseline.learner->name)};
        const Metric& metric = baseline.scores.metrics()[column - 1];
        const double value = baseline.scores[metric];
        return TextTableModel::Cell{metric.unit == Metric::Unit::Label ? amountText(value) : scoreText(value), value};
    });
    fitTable();
    m_table->setVisible(rows > 0);
    m_button->setVisible(std::ranges::any_of(learners(), [&](const Learner& learner) {
        return learner.kind == Learner::Kind::Baseline &&
               (rows == 0 || std::ranges::count(*m_scores, &learner, &BaselineScore::learner) == 0);
    }));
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
    return view.baseline == Baseline::Learner && view.baselineName == m_scores->at(row).learner->name;
}

void BaselinesPanel::toggleBeside(int row)
{
    if (isBeside(row))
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
