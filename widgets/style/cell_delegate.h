#pragma once

#include "widgets/style/text_table_model.h"
#include <QStyledItemDelegate>

namespace icd {

/// Of a TextTableModel, even through a proxy. Any other model's has only its text.
TextTableModel::Cell cellBehind(const QModelIndex& index);

/// Draws cells with their bars and a pale selection, and hands edits over to them.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    static constexpr int padding = 6; ///< On either side of the text.
    static constexpr int indent = 6;  ///< More before words, which may follow a column of numbers.

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    /// Nothing, since a refresh of the table must not undo what is being typed.
    void setEditorData(QWidget* /*editor*/, const QModelIndex& /*index*/) const override {}
    void setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const override;
};

} // namespace icd
