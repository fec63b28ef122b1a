#pragma once

#include <QStyledItemDelegate>

namespace icd {

/// For a view of a TextTableModel. It draws cells' bars, and hands an edit over at every key, not only at its end.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    /// Nothing, since a refresh of the table must not undo what is being typed.
    void setEditorData(QWidget* /*editor*/, const QModelIndex& /*index*/) const override {}
    void setModelData(QWidget* /*editor*/, QAbstractItemModel* /*model*/, const QModelIndex& /*index*/) const override
    {
    }
};

} // namespace icd
