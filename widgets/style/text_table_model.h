#pragma once

#include <QAbstractTableModel>
#include <QIcon>

namespace icd {

struct FindingCell;

/// A table whose cells are asked for only when they are shown.
class TextTableModel : public QAbstractTableModel {
public:
    /// Behind a cell's text, between two shares of its width.
    struct Bar {
        double from = 0;
        double to = 0;
        QColor colour;
    };
    struct Cell {
        QString text;
        std::optional<double> sortKey = {}; ///< Numbers have one, and are aligned to the right.
        QIcon icon = {};
        QColor background = {};

        std::optional<Bar> bar = {};
        QStringList choices = {};
        std::function<bool(const QString&)> edit = {}; ///< Makes it editable. It returns whether the text is usable.
        bool editsAtEnd = false;                       ///< Instead of at every key.
    };
    using CellAt = std::function<Cell(int row, int column)>;
    static constexpr int sortRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    /// Keeps the views' selection and scrolling if the shape is as before.
    void setContents(const QStringList& headings, int rows, CellAt cellAt);

    static Cell cellOf(const FindingCell& found);

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_rows; }
    int columnCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_headings.size());
    }
    const QStringList& headings() const { return m_headings; }
    Cell cellAt(const QModelIndex& index) const { return m_cellAt(index.row(), index.column()); }
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QStringList m_headings;
    int m_rows = 0;
    CellAt m_cellAt;
};

} // namespace icd
