#include "widgets/style/table_view.h"

#include "core/data/writing/csv_writer.h"
#include "widgets/style/cell_delegate.h"
#include "widgets/style/controls.h"
#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>

namespace icd {

namespace {

constexpr int mostMeasuredColumns = 40;
constexpr int mostMeasuredRows = 16;
constexpr int mostCopiedCells = 200'000;
constexpr double mostStretch = 1.5;

int copiedRowsOf(const QAbstractItemModel& model)
{
    return std::min(model.rowCount(), mostCopiedCells / std::max(1, model.columnCount()));
}

} // namespace

TableView::TableView(QAbstractItemModel* model, const QString& name, const QString& tip)
{
    describeControl(this, name, tip);
    setModel(model);
    setItemDelegate(new CellDelegate(this));
    setSelectionBehavior(SelectRows);
    setHorizontalScrollMode(ScrollPerPixel);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setCornerButtonEnabled(false);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(10);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setTextElideMode(Qt::ElideRight);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    connect(model, &QAbstractItemModel::modelReset, this, &TableView::fitColumns);
    fitColumns();
}

void TableView::fitColumns()
{
    QStyleOptionViewItem option;
    initViewItemOption(&option);
    const int rows = model()->rowCount();
    m_widths.assign(std::min(mostMeasuredColumns, model()->columnCount()), 0);
    for (int column = 0; column < std::ssize(m_widths); ++column) {
        int width = fontMetrics().horizontalAdvance(model()->headerData(column, Qt::Horizontal).toString()) +
                    (horizontalHeader()->isSortIndicatorShown() ? 30 : 20);
        for (int row = 0; row < rows; row += 1 + rows / mostMeasuredRows)
            width = std::max(width, itemDelegate()->sizeHint(option, model()->index(row, column)).width());
        m_widths[column] = std::min(width, 18 * fontMetrics().height());
    }
    shareWidth();
}

void TableView::shareWidth()
{
    double needed = 1;
    for (int column = 0; column < std::ssize(m_widths); ++column)
        needed += isColumnHidden(column) ? 0 : m_widths[column];
    const double stretch = std::clamp(viewport()->width() / needed, 1.0, mostStretch);
    for (int column = 0; column < std::min<int>(horizontalHeader()->count(), static_cast<int>(m_widths.size()));
         ++column) {
        if (horizontalHeader()->sectionResizeMode(column) == QHeaderView::Interactive)
            setColumnWidth(column, static_cast<int>(stretch * m_widths[column]));
    }
}

QString TableView::text() const
{
    std::string all;
    for (int row = -1; row < copiedRowsOf(*model()); ++row) {
        for (int column = 0; column < model()->columnCount(); ++column) {
            const QString shown = row < 0 ? model()->headerData(column, Qt::Horizontal).toString()
                                          : cellBehind(model()->index(row, column)).text;
            all += csvCell(shown.toStdString()) + (column + 1 < model()->columnCount() ? '\t' : '\n');
        }
    }
    return qs(all);
}

void TableView::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const int rows = copiedRowsOf(*model());
    menu->addAction(rows < model()->rowCount() ? QString("&Copy the first %1 rows").arg(rows) : "&Copy the table", this,
                    [this] { QGuiApplication::clipboard()->setText(text()); });
    if (event->reason() != QContextMenuEvent::Mouse || indexAt(event->pos()).isValid()) // They act on a row.
        menu->addActions(actions());
    menu->popup(event->globalPos());
}

void TableView::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy))
        QGuiApplication::clipboard()->setText(text());
    else
        QTableView::keyPressEvent(event);
}

void TableView::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        shareWidth();
}

} // namespace icd
