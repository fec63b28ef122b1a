#pragma once

#include <QTableView>

namespace icd {

/// A table with no grid, whose columns fit their contents, and which copies as text.
class TableView : public QTableView {
public:
    TableView(QAbstractItemModel* model, const QString& name, const QString& tip);

    /// It does so by itself when the headings or the number of rows change.
    void fitColumns();
    /// With tabs between the cells, as a spreadsheet takes them. Nothing in it would run as a formula.
    QString text() const;

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void shareWidth();

    std::vector<int> m_widths; ///< What the first columns need.
};

} // namespace icd
