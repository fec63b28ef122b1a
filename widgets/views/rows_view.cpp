#include "widgets/views/rows_view.h"

#include "widgets/style/marks.h"
#include <QHeaderView>
#include <QScopedValueRollback>

namespace icd {

RowsView::RowsView(RunController& controller)
    : RunView(controller), m_which(described(comboBox({"All rows", "Mistakes", "Selected rows"}), "Rows to list",
                                             "Mistakes are rows that got the wrong class, or lay outside their "
                                             "intervals, while they were held out. The worst come first.")),
      m_filter(described(new QLineEdit, "Filter",
                         "Any text, or a comparison with a column's name. Put “and” between several.")),
      m_count(keyLabel()), m_view(new TableView(&m_model, "Real rows",
                                                "Click a row to see why it gets its prediction, or a heading to sort."))
{
    m_which->setMinimumContentsLength(11);
    m_filter->setPlaceholderText("Filter by any text, or such as:  row = 77   age > 60 and sex = male");
    m_count->setObjectName("Listed rows");
    m_view->setSelectionMode(QAbstractItemView::SingleSelection);
    m_view->setFrameShape(QFrame::NoFrame);
    m_view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    QHeaderView* header = m_view->horizontalHeader();
    header->setSortIndicator(-1, Qt::AscendingOrder);
    header->setSortIndicatorShown(true);
    header->setSortIndicatorClearable(true);
    QPushButton* selectAll = pushButton("Select these", "Have every other view follow the listed rows.");

    auto* controls = new QHBoxLayout;
    controls->addWidget(m_which);
    controls->addWidget(m_filter, 3);
    controls->addWidget(selectAll);
    controls->addWidget(m_count, 1);
    QVBoxLayout* column = paperLayout(this);
    column->addLayout(controls);
    column->addWidget(m_view, 1);

    connect(m_which, &QComboBox::activated, this, &RowsView::ask);
    connect(m_filter, &QLineEdit::textChanged, this, &RowsView::ask);
    connect(m_filter, &QLineEdit::returnPressed, m_filter, &QWidget::clearFocus);
    connect(header, &QHeaderView::sortIndicatorChanged, this, &RowsView::ask);
    connect(selectAll, &QPushButton::clicked, this, [this, &controller] {
        if (m_list && m_list->data == controller.view().data)
            controller.selectRows(m_list->rows, m_filter->text());
        m_selection = controller.view().selection;
    });
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (!m_isFollowing && !chosen.isEmpty())
                    choose(chosen.first().topLeft());
            });
}

void RowsView::hideEvent(QHideEvent* /*event*/)
{
    controller().changeView([](ViewRequest& view) { view.rowQuery.reset(); });
}

void RowsView::ask()
{
    const QHeaderView& header = *m_view->horizontalHeader();
    controller().changeView([&](ViewRequest& view) {
        view.rowQuery = {static_cast<RowQuery::Which>(m_which->currentIndex()), m_filter->text().toStdString(),
                         header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt::DescendingOrder};
    });
}

void RowsView::follow()
{
    const QScopedValueRollback following(m_isFollowing, true);
    const ViewRequest& view = controller().view();
    if (std::exchange(m_table, view.data->table) != view.data->table) {
        m_filter->clear();
        m_view->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    }
    if (const bool areSeveral = view.selection && view.selection->size() > 1;
        std::exchange(m_selection, view.selection) != view.selection &&
        (areSeveral || m_which->currentIndex() == RowQuery::Selected))
        m_which->setCurrentIndex(areSeveral ? RowQuery::Selected : RowQuery::All);
    ask();
    if (hasChanged({frame().rowList, view.selection}))
        fill();

    const QModelIndex wanted =
        m_list ? m_model.index(static_cast<int>(std::ranges::find(m_list->rows, view.row) - m_list->rows.begin()), 0)
               : QModelIndex();
    if (!wanted.isValid())
        m_view->clearSelection();
    else if (!m_view->selectionModel()->isSelected(wanted))
        m_view->setCurrentIndex(wanted);
}

void RowsView::fill()
{
    m_list = frame().rowList;
    m_count->setText(m_list ? qs(counted(std::ssize(m_list->rows), "row")) : "");
    if (!m_list) {
        m_model.setContents({}, 0, {});
        return;
    }
    const Selection marked = m_which->currentIndex() == RowQuery::Selected ? nullptr : controller().view().selection;
    m_model.setContents(qs(m_list->table.headings), static_cast<int>(m_list->rows.size()),
                        [list = m_list, marked](int line, int column) {
                            const int row = list->rows[line];
                            TextTableModel::Cell cell = TextTableModel::cellOf(list->table.cellAt(row, column));
                            if (column == ListedNumber && marked && marked->size() > 1 &&
                                std::ranges::binary_search(*marked, row))
                                cell.background = withOpacity(Look::current().accent, 0.3F);
                            if (column == ListedLabel)
                                cell.icon = classIcon(RealRows(*list->data).label(row), Look::of(list->data->encoding));
                            return cell;
                        });
}

void RowsView::choose(const QModelIndex& index)
{
    if (m_list->data != controller().view().data)
        return;
    const int row = m_list->rows.at(index.row());
    if (m_selection && m_selection->size() > 1) { // Looking at one leaves them selected.
        controller().explainRow(row);
        return;
    }
    controller().selectRows({row});
    m_selection = controller().view().selection;
}

} // namespace icd
