#include "widgets/style/cell_delegate.h"

#include "widgets/style/theme.h"
#include <QAbstractProxyModel>
#include <QComboBox>
#include <QLineEdit>
#include <QPainter>

namespace icd {

TextTableModel::Cell cellBehind(const QModelIndex& index)
{
    if (const auto* proxy = qobject_cast<const QAbstractProxyModel*>(index.model()))
        return cellBehind(proxy->mapToSource(index));
    const auto* own = dynamic_cast<const TextTableModel*>(index.model());
    return own != nullptr ? own->cellAt(index) : TextTableModel::Cell{index.data().toString()};
}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const TextTableModel::Cell cell = cellBehind(index);
    const Look look = Look::current();
    QRect area = option.rect;
    if (cell.background.isValid())
        painter->fillRect(area.adjusted(0, 0, -1, -1), cell.background);
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter->fillRect(area, withOpacity(look.accent, cell.background.isValid() ? 0 : 0.14F));
        for (const int y : {area.top(), area.bottom()})
            painter->fillRect(QRect(area.left(), y, area.width(), 1), look.accent);
    }
    if (cell.bar) {
        const QRectF room = area.adjusted(padding / 2, 3, -padding / 2, -4);
        painter->fillRect(QRectF(room.left() + cell.bar->from * room.width(), room.top(),
                                 (cell.bar->to - cell.bar->from) * room.width(), room.height())
                              .normalized(),
                          cell.bar->colour);
    }
    painter->save();
    if (option.state.testFlag(QStyle::State_HasFocus) && cell.edit) {
        painter->setPen(look.accent);
        painter->drawRect(area.adjusted(1, 1, -2, -2));
    }
    area.adjust(padding + (cell.sortKey || index.column() == 0 ? 0 : indent), 0, -padding, 0);
    if (!cell.icon.isNull()) {
        const int side = std::min(option.decorationSize.height(), area.height() - 2);
        cell.icon.paint(painter, {area.left(), area.center().y() - side / 2 + 1, side, side});
        area.setLeft(area.left() + side + 3);
    }
    painter->setFont(option.font);
    painter->setPen(option.state.testFlag(QStyle::State_Enabled) ? look.ink : look.faint);
    painter->drawText(area, (cell.sortKey ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter | Qt::TextSingleLine,
                      option.fontMetrics.elidedText(cell.text, Qt::ElideRight, area.width() + 1));
    painter->restore();
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const TextTableModel::Cell cell = cellBehind(index);
    const int line = option.fontMetrics.height();
    const int width = option.fontMetrics.horizontalAdvance(cell.text.left(80)) +
                      (cell.icon.isNull() ? 0 : option.decorationSize.height() + 3);
    return {std::max(width, cell.bar ? 4 * line : 0) + 2 * padding + (cell.sortKey ? 0 : indent) + 2, line + 6};
}

QWidget* CellDelegate::createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                                    const QModelIndex& index) const
{
    const TextTableModel::Cell cell = cellBehind(index);
    if (!cell.choices.isEmpty()) {
        auto* box = new QComboBox(parent);
        box->addItems(cell.choices);
        box->setCurrentIndex(box->findText(cell.text)); // None, for a rare category.
        box->setAccessibleName("Value");
        connect(box, &QComboBox::currentTextChanged, box, cell.edit);
        return box;
    }
    auto* field = new QLineEdit(cell.text, parent);
    field->setAccessibleName("Value");
    connect(field, &QLineEdit::textEdited, field, [field, cell](const QString& text) {
        QFont font = field->font();
        font.setStrikeOut(!cell.editsAtEnd && !cell.edit(text)); // The last usable text still stands.
        field->setFont(font);
    });
    return field;
}

void CellDelegate::setModelData(QWidget* editor, QAbstractItemModel* /*model*/, const QModelIndex& index) const
{
    auto* field = qobject_cast<QLineEdit*>(editor);
    if (const TextTableModel::Cell cell = cellBehind(index);
        cell.editsAtEnd && field != nullptr && field->isModified()) {
        field->setModified(false);
        cell.edit(field->text());
    }
}

} // namespace icd
