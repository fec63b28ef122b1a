#include "widgets/views/slices_view.h"

#include "core/findings/finding_table.h"
#include "widgets/style/theme.h"
#include "widgets/views/weak_slice_cards.h"

namespace icd {

SlicesView::SlicesView(RunController& controller)
    : RunView(controller), m_column(searchableBox("Slice by", "Any column, even one that is ignored. Type to search.")),
      m_key(keyLabel()), m_view(new TableView(&m_model, "Slices", "Click a slice to select its rows."))
{
    m_column->setMinimumContentsLength(17);
    m_view->setSelectionMode(QAbstractItemView::NoSelection);
    m_view->setFrameShape(QFrame::NoFrame);
    m_view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* weak = new WeakSliceCards(controller, QBoxLayout::LeftToRight);
    weak->setFixedHeight(5 * fontMetrics().lineSpacing());
    QLabel* weakKey = keyLabel();
    weakKey->setText("Found on held-out rows, among single columns and pairs, and only where chance is ruled out.");
    QHBoxLayout* heading = headingRow("Slice by", m_key);
    heading->insertWidget(1, m_column);

    QVBoxLayout* column = paperLayout(this);
    column->addLayout(headingRow("Where it does worst", weakKey));
    column->addWidget(weak);
    column->addSpacing(12);
    column->addLayout(heading);
    column->addWidget(m_view, 1);

    connect(m_column, &QComboBox::activated, this, &SlicesView::offerColumns);
    const auto choose = [this, &controller](const QModelIndex& cell) {
        if (m_slices == frame().slices)
            controller.selectRows((*m_slices)[cell.row()].rows, qs((*m_slices)[cell.row()].name));
    };
    connect(m_view, &QTableView::clicked, this, choose);
    connect(m_view, &QTableView::activated, this, choose);
}

void SlicesView::hideEvent(QHideEvent* /*event*/)
{
    controller().changeView([](ViewRequest& view) { view.slicedColumn.reset(); });
}

void SlicesView::offerColumns()
{
    if (std::exchange(m_table, frame().info->data->table) != frame().info->data->table) {
        m_column->clear();
        m_column->addItem("the important columns");
        for (const Column& column : m_table->columns)
            m_column->addItem(qs(printable(column.name)));
    }

    controller().changeView([&](ViewRequest& view) { view.slicedColumn = m_column->currentIndex() - 1; });
}

void SlicesView::follow()
{
    offerColumns();
    const Selection selection = controller().view().selection;
    if (!hasChanged({frame().slices, frame().findings, selection}))
        return;
    m_slices = frame().findings ? frame().slices : nullptr;
    m_key->setText(m_slices ? qs(keyToSlices(*frame().findings)) : "");
    if (!m_slices) {
        m_model.setContents({}, 0, {});
        return;
    }
    const FindingTable table = tableOfSlices(frame().findings, m_slices);
    const auto counts =
        std::make_shared<std::map<int, std::ptrdiff_t>>(); // Of selected rows, as the slices come into view.
    m_model.setContents(qs(table.headings), table.rows, [=, slices = m_slices](int row, int column) {
        TextTableModel::Cell cell = TextTableModel::cellOf(table.cellAt(row, column));
        if (column != 1 || !selection)
            return cell;
        if (!counts->contains(row)) {
            std::vector<int> both;
            std::ranges::set_intersection(*selection, (*slices)[row].rows, std::back_inserter(both));
            (*counts)[row] = std::ssize(both);
        }
        if (const std::ptrdiff_t selected = counts->at(row); selected > 0) {
            cell.bar = {0, static_cast<double>(selected) / cell.sortKey.value(),
                        withOpacity(Look::current().accent, 0.45F)};
            cell.text = QString("%1 of %2").arg(selected).arg(cell.text);
        }
        return cell;
    });
}

} // namespace icd
