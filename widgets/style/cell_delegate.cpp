#include "widgets/style/cell_delegate.h"

#include "widgets/style/text_table_model.h"
#include "widgets/style/theme.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPainter>

namespace icd {
namespace {

TextTableModel::Cell cellOf(const QModelIndex& index)
{
    return dynamic_cast<const TextTableModel&>(*index.model()).cellAt(index);
}

} // namespace

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    if (const TextTableModel::Cell cell = cellOf(index); cell.bar) {
        const QRectF area = option.rect.adjusted(1, 3, -1, -3);
        painter->fillRect(QRectF(area.left() + cell.bar->from * area.width(), area.top(),
                                 (cell.bar->to - cell.bar->from) * area.width(), area.height())
                              .normalized(),
                          cell.bar->colour);
    }
    QStyledItemDelegate::paint(painter, option, index);
}

QWidget* CellDelegate::createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                                    const QModelIndex& index) const
{
    const TextTableModel::Cell cell = cellOf(index);
    if (!cell.choices.isEmpty()) {
        auto* box = new QComboBox(parent);
        box->addItems(cell.choices);
        box->setCurrentText(cell.text);
        box->setAccessibleName("Value");
        connect(box, &QComboBox::currentTextChanged, box, cell.edit);
        return box;
    }
    auto* field = new QLineEdit(cell.text, parent);
    field->setAccessibleName("Value");
    connect(field, &QLineEdit::textEdited, field, [field, edit = cell.edit](const QString& text) {
        QFont font = field->font();
        font.setStrikeOut(!edit(text)); // The last usable text still stands.
        field->setFont(font);
    });
    return field;
}

} // namespace icd
