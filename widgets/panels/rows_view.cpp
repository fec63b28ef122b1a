#include "widgets/panels/rows_view.h"

#include "widgets/style/cell_delegate.h"
#include "widgets/style/marks.h"

#include <QHeaderView>
#include <QScopedValueRollback>

namespace icd {
namespace {

enum WhichRows : std::uint8_t { MistakenRows, SelectedRows, AllTestRows };
enum RowColumn : std::uint8_t { NumberOfRow, ClassOfRow, PredictionOfRow, ProbabilityOfRow, FirstFeatureOfRow };

/// Empty where the worker has not answered that row. `line` is its place in the selection, if that is what is listed.
Answers answerTo(const Frame& frame, int row, int line)
{
    const int testRow = RealRows(*frame.info->data).testRowOf(row);
    if (testRow >= 0 && frame.main.evaluation && testRow < frame.main.evaluation->rows)
        return frame.main.evaluation->answers.pick({testRow});
    return line >= 0 && frame.selectionAnswers && line < frame.selectionAnswers->size()
               ? frame.selectionAnswers->pick({line})
               : Answers();
}

/// The prediction, or else how sure it is of a class or how far off a number.
TextTableModel::Cell answerCell(const Frame& frame, const Answers& answer, int row, bool isPrediction)
{
    const Encoding& encoding = frame.info->data->encoding;
    if (encoding.isRegression()) {
        const float value = answer.numbers()[0];
        const double error =
            encoding.label->scale * (value - RealRows(*frame.info->data).pick({row}).labels.numbers()[0]);
        return {isPrediction ? qs(encoding.label->briefText(value)) : amountText(error), isPrediction ? value : error};
    }
    const int predicted = frame.decision.classesFor(answer.probabilities())[0];
    if (isPrediction)
        return {qs(encoding.strata[predicted]), {}, classIcon(predicted)};
    return {QString::number(100 * answer.probabilities()(0, predicted), 'f', 1) + "%",
            answer.probabilities()(0, predicted)};
}

QColor paleAccent()
{
    QColor colour = Look::current().accent;
    colour.setAlphaF(0.3F);
    return colour;
}

} // namespace

RowsView::RowsView(RunController& controller)
    : m_controller(controller),
      m_which(described(
          comboBox({"Mistakes", "Selected rows", "All test rows"}), "Rows to list",
          "Mistakes are test rows that get the wrong class or lie outside their intervals, the worst first.")),
      m_number(described(spinBox(0, 0, 0), "Go to row", "Explain any row, by its number in the table.")),
      m_count(plainLabel({}, true)), m_basis(plainLabel({}, true)),
      m_table(tableView(&m_rows, "Real rows", "Click a row to see why it gets its prediction."))
{
    m_number->setSpecialValueText("Go to row…");
    m_which->setMinimumContentsLength(11);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("probability") + 12);
    QTableView* importance = tableView(&m_importance, "Importance",
                                       "By how much each column moves a predicted number, or in percentage points a "
                                       "probability, up or down, on average.");
    importance->setItemDelegate(new CellDelegate(importance));
    importance->setSelectionMode(QAbstractItemView::NoSelection);
    importance->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    QPushButton* selectAll = pushButton("Select these", "Mark all the listed rows in the other views.");
    auto* controls = new QHBoxLayout;
    for (QWidget* control : std::initializer_list<QWidget*>{m_which, selectAll, m_number})
        controls->addWidget(control);
    controls->addWidget(m_count, 1);
    auto* grid = new QGridLayout(this);
    grid->addLayout(controls, 0, 0);
    grid->addWidget(m_basis, 0, 1);
    for (const auto& [table, column] : {std::pair(m_table, 0), {importance, 1}}) {
        table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        grid->addWidget(table, 1, column);
        grid->setColumnStretch(column, 2 - column);
    }
    grid->setRowStretch(1, 1);

    connect(m_which, &QComboBox::activated, this, &RowsView::follow);
    connect(selectAll, &QPushButton::clicked, this, [this] { m_controller.selectRows(*m_listed); });
    connect(m_number, &QSpinBox::valueChanged, this, [this](int number) {
        const std::shared_ptr<const Dataset>& data = m_controller.view().data;
        if (const std::optional<int> row = data ? RealRows(*data).numbered(number) : std::nullopt)
            m_controller.selectRows({*row});
    });
    connect(m_table, &QTableView::clicked, this, &RowsView::choose);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (!m_isFollowing && !chosen.isEmpty())
                    choose(chosen.first().topLeft());
            });
    connect(&controller, &RunController::runChanged, this, &RowsView::follow);
    connect(&controller, &RunController::detailsChanged, this, &RowsView::follow);
}

void RowsView::showEvent(QShowEvent* /*event*/)
{
    m_controller.changeView([](ViewRequest& view) { view.listsRows = true; });
    follow();
}

void RowsView::hideEvent(QHideEvent* /*event*/)
{
    m_controller.changeView([](ViewRequest& view) { view.listsRows = false; });
}

void RowsView::follow()
{
    if (!isVisible() || !m_controller.frame().info)
        return;
    const QScopedValueRollback following(m_isFollowing, true);
    const ViewRequest& view = m_controller.view();
    if (std::exchange(m_selection, view.selection) != view.selection)
        m_which->setCurrentIndex(view.selection && view.selection->size() > 1 ? SelectedRows : MistakenRows);
    {
        const QSignalBlocker blocker(m_number);
        if (m_number->maximum() != view.data->table->rows)
            m_number->setMaximum(view.data->table->rows);
    }
    listRows();
    listImportance();
    const auto chosen = std::ranges::find(*m_listed, view.row);
    const QModelIndex wanted = m_rows.index(static_cast<int>(chosen - m_listed->begin()), 0);
    if (!wanted.isValid())
        m_table->clearSelection();
    else if (!m_table->selectionModel()->isSelected(wanted))
        m_table->setCurrentIndex(wanted);
}

void RowsView::listRows()
{
    const Frame& frame = m_controller.frame();
    const Encoding& encoding = frame.info->data->encoding;
    const bool listsSelection = m_which->currentIndex() == SelectedRows;
    std::vector<int> rows;
    if (frame.main.evaluation && !listsSelection)
        rows = m_which->currentIndex() == MistakenRows ? frame.main.evaluation->mistakes
                                                       : indices(frame.main.evaluation->rows);
    for (int& row : rows)
        row = RealRows(*frame.info->data).ofTest(row);
    m_listed = listsSelection && m_selection ? m_selection : std::make_shared<const std::vector<int>>(std::move(rows));
    m_count->setText(qs(counted(std::ssize(*m_listed), "row")));

    QStringList headings{"row", "is", "predicted", encoding.isRegression() ? "error" : "probability"};
    for (int feature = 0; feature < std::ssize(encoding.features); ++feature)
        headings << qs(encoding.featureName(feature));
    const auto cellAt = [frame, listsSelection, listed = m_listed,
                         selection = m_selection](int line, int column) -> TextTableModel::Cell {
        const RealRows real(*frame.info->data);
        const Encoding& own = frame.info->data->encoding;
        const int row = (*listed)[line];
        if (column == NumberOfRow) {
            const bool isMarked = !listsSelection && selection && std::ranges::binary_search(*selection, row);
            return {QString::number(real.number(row)), 0, {}, isMarked ? paleAccent() : QColor()};
        }
        if (column == ClassOfRow)
            return {qs(labelText(own, real.pick({row}), 0)), {}, classIcon(real.label(row), Look::of(own))};
        if (column >= FirstFeatureOfRow)
            return {qs(real.text(row, column - FirstFeatureOfRow))};
        const Answers answer = answerTo(frame, row, listsSelection ? line : -1);
        if (answer.size() == 0)
            return {"…"};
        return answerCell(frame, answer, row, column == PredictionOfRow);
    };
    m_rows.setContents(headings, static_cast<int>(m_listed->size()), cellAt);
}

void RowsView::listImportance()
{
    const Frame& frame = m_controller.frame();
    m_basis->setText(frame.importance ? qs("Importance, on " + counted(frame.importance->rows, "test row"))
                                      : "Importance is measured when the run rests");
    const std::vector<float> sizes =
        frame.importance ? std::vector<float>(frame.importance->ofColumns.begin(), frame.importance->ofColumns.end())
                         : std::vector<float>();
    m_importance.setContents(
        {"column", "mean effect"}, static_cast<int>(sizes.size()),
        [sizes, order = largestOf(sizes, sizes.size()), data = frame.info->data](int line,
                                                                                 int column) -> TextTableModel::Cell {
            const float size = sizes[order[line]];
            if (column == 0)
                return {qs(data->encoding.featureName(order[line]))};
            return {.text = data->encoding.isRegression() ? amountText(size) : QString::number(100 * size, 'f', 1),
                    .sortKey = size,
                    .bar = TextTableModel::Bar{0, size / std::max(1e-6F, sizes[order[0]]), paleAccent()}};
        });
}

void RowsView::choose(const QModelIndex& index)
{
    const int row = m_listed->at(index.row());
    if (m_which->currentIndex() == SelectedRows) {
        m_controller.explainRow(row);
        return;
    }
    m_controller.selectRows({row});
    m_selection = m_controller.view().selection; // The list stays as it is.
}

} // namespace icd
