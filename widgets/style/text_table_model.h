#pragma once

#include <QAbstractTableModel>
#include <QIcon>

namespace icd {

/// A read-only table whose cells are asked for only when they are shown.
class TextTableModel : public QAbstractTableModel {
public:
    struct Cell {
        QString text;
        std::optional<double> sortKey = {}; ///< Numbers have one, and are aligned to the right.
        QIcon icon = {};
        QColor background = {};
    };
    using CellAt = std::function<Cell(int row, int column)>;
    static constexpr int sortRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    /// Keeps the views' selection and scrolling if the shape is as before.
    void setContents(const QStringList& headings, int rows, CellAt cellAt);

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_rows; }
    int columnCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_headings.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QStringList m_headings;
    int m_rows = 0;
    CellAt m_cellAt;
};

} // namespace icd
