#include "widgets/views/points_table.h"

#include "core/findings/finding_table.h"
#include "widgets/style/marks.h"
#include <QHeaderView>
#include <QScopedValueRollback>

namespace icd {

namespace {

/// Such as "3 of 45", with a bar for those three.
void markSelectedRows(TextTableModel::Cell& cell, int selected)
{
    cell.bar->to *= std::min(1.0, selected / cell.sortKey.value());
    cell.bar->colour = withOpacity(Look::current().accent, 0.45F);
    cell.text = selected > 0 ? QString("%1 of %2").arg(selected).arg(cell.text) : cell.text;
}

} // namespace

void makeEditable(TextTableModel::Cell& cell, RunController& controller, int point, int feature)
{
    const std::shared_ptr<const Dataset> data = controller.view().data;
    const Encoding& encoding = data->encoding;
    if (feature >= 0 && encoding.features[feature].part != DatePart::Whole) // It follows its date.
        return;
    cell.choices = qs(feature < 0 ? encoding.classes() : encoding.features[feature].categories);
    cell.editsAtEnd = true;
    cell.edit = [&controller, data, point, feature](const QString& text) {
        return data == controller.view().data && controller.setCell(point, feature, text);
    };
}

PointsTable::PointsTable(RunController& controller, const QString& name) : RunView(controller)
{
    m_sorted.setSourceModel(&m_model);
    m_sorted.setSortRole(TextTableModel::sortRole);
    m_sorted.setDynamicSortFilter(false); // One sort after each change is far cheaper than moving rows one by one.
    m_view = new TableView(&m_sorted, name,
                           "Click a point to see its group, or a heading to sort. Double-click a value to change it.");
    m_view->setSelectionMode(QAbstractItemView::SingleSelection);
    m_view->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::EditKeyPressed);
    m_view->setSortingEnabled(true);
    m_view->sortByColumn(GroupRows, Qt::DescendingOrder);
    m_view->setFrameShape(QFrame::NoFrame);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_view);

    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this, &controller](const QItemSelection& selected) {
                if (!m_isFollowing && !selected.isEmpty())
                    controller.select(m_sorted.mapToSource(selected.first().topLeft()).row());
            });
}

void PointsTable::follow()
{
    const QScopedValueRollback following(m_isFollowing, true);
    const bool hasOtherPictures =
        std::exchange(m_pictureWidth, controller().pictureWidth()) != controller().pictureWidth();
    if (hasChanged({frame().info, frame().main.snapshot, frame().findings, frame().focus}) || hasOtherPictures)
        fill();
    const QModelIndex wanted = m_sorted.mapFromSource(m_model.index(controller().view().selected, 0));
    if (!wanted.isValid())
        m_view->clearSelection();
    else if (!m_view->selectionModel()->isSelected(wanted))
        m_view->setCurrentIndex(wanted);
}

void PointsTable::fill()
{
    const std::shared_ptr<const RunInfo> info = frame().info;
    const Encoding& encoding = info->data->encoding;
    const Context points =
        frame().findingsAreFresh ? frame().findings->points() : asExported(frame().main.snapshot->context, encoding);
    const bool hasGroups = frame().findings && frame().findings->points().size() == points.size();
    const std::shared_ptr<const Focus> focus =
        hasGroups && frame().focus && frame().focus->findings == frame().findings ? frame().focus : nullptr;
    const FindingTable table = tableOfPoints(info->data, points, frame().findings);
    const std::vector<int> order = hasGroups ? frame().findings->order : indices(points.columns());
    const int pictureWidth = m_pictureWidth;

    const auto cellAt = [=, this, look = Look::of(encoding)](int point, int column) {
        TextTableModel::Cell cell = TextTableModel::cellOf(table.cellAt(point, column));
        if (column == PointNumber && pictureWidth > 0)
            cell.icon =
                QPixmap::fromImage(imageOf(info->overview->pixels.pictureOf(points.features.row(point), pictureWidth))
                                       .scaled(96, 96, Qt::KeepAspectRatio));
        if (column == GroupRows && focus && focus->selection)
            markSelectedRows(cell, focus->selectedOfPoint[point]);
        if (column == PointLabel)
            cell.icon = classIcon(points.labels.stratum(point), look);
        if (column >= PointLabel && info->data == controller().view().data)
            makeEditable(cell, controller(), point, column == PointLabel ? -1 : order[column - FirstPointCell]);
        return cell;
    };
    const int side = fontMetrics().height() * (pictureWidth > 0 ? 3 : 1);
    m_view->setIconSize({side, side});
    m_view->verticalHeader()->setDefaultSectionSize(side + 7);
    const bool isResized = m_model.rowCount() != table.rows || m_model.headings() != qs(table.headings);
    m_model.setContents(qs(table.headings), table.rows, cellAt);
    // An edit leaves the rows where they are, under the hand that made it.
    if (const bool gotGroups = !std::exchange(m_hasGroups, hasGroups) && hasGroups; isResized || gotGroups) {
        m_sorted.sort(-1);
        m_sorted.sort(m_view->horizontalHeader()->sortIndicatorSection(),
                      m_view->horizontalHeader()->sortIndicatorOrder());
        m_view->fitColumns();
    }
}

} // namespace icd
