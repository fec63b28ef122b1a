#include "widgets/style/text_table_model.h"

#include "core/findings/finding_table.h"
#include "widgets/style/controls.h"
#include "widgets/style/theme.h"
#include <QBrush>

namespace icd {

void TextTableModel::setContents(const QStringList& headings, int rows, CellAt cellAt)
{
    if (headings == m_headings && rows == m_rows) {
        m_cellAt = std::move(cellAt);
        if (rows > 0 && !headings.isEmpty())
            emit dataChanged(index(0, 0), index(rows - 1, columnCount() - 1));
        return;
    }
    beginResetModel();
    m_headings = headings;
    m_rows = rows;
    m_cellAt = std::move(cellAt);
    endResetModel();
}

TextTableModel::Cell TextTableModel::cellOf(const FindingCell& found)
{
    const Look look = Look::current();
    const QColor colour = found.colour < 0 ? look.faint : look.classColour(found.colour);
    Cell cell{qs(found.text), found.number};
    if (found.shade > 0)
        cell.background = withOpacity(colour, (look.dark ? 0.6F : 0.5F) * found.shade);
    if (found.bar)
        cell.bar = Bar{0, *found.bar, withOpacity(colour, look.dark ? 0.45F : 0.3F)};
    return cell;
}

Qt::ItemFlags TextTableModel::flags(const QModelIndex& index) const
{
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, index.isValid() && cellAt(index).edit);
}

QVariant TextTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || role == Qt::FontRole || role == Qt::ForegroundRole || role == Qt::CheckStateRole)
        return {};
    const Cell cell = m_cellAt(index.row(), index.column());
    switch (role) {
    case Qt::DisplayRole:
        return cell.text;
    case Qt::ToolTipRole: // A short text is seldom cut off, and leaves the view's own tip to show.
        return cell.text.size() < 8 ? QVariant() : "<qt>" + cell.text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
    case sortRole:
        return cell.sortKey ? QVariant(*cell.sortKey) : cell.text;
    case Qt::DecorationRole:
        return cell.icon.isNull() ? QVariant() : cell.icon;
    case Qt::BackgroundRole:
        return cell.background.isValid() ? QBrush(cell.background) : QVariant();
    case Qt::TextAlignmentRole:
        return ((cell.sortKey ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
    default:
        return {};
    }
}

QVariant TextTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole)
        return m_headings.value(section);
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole) // As its cells are.
        return m_rows > 0 && section < columnCount() ? data(index(0, section), role) : QVariant();

    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole)
        return "<qt>" + m_headings.value(section).toHtmlEscaped() + "</qt>";
    return {};
}

} // namespace icd
