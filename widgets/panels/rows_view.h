#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/window/run_controller.h"

namespace icd {

/// Real rows with their predictions, such as the mistakes, and beside them each column's importance.
class RowsView : public QWidget {
public:
    explicit RowsView(RunController& controller);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void follow();
    void listRows();
    void listImportance();
    void choose(const QModelIndex& index);

    RunController& m_controller;
    Selection m_selection; ///< When the list was last filled.
    Selection m_listed = std::make_shared<const std::vector<int>>();
    bool m_isFollowing = false;
    QComboBox* m_which;
    QSpinBox* m_number;
    QLabel* m_count;
    QLabel* m_basis;
    TextTableModel m_rows;
    TextTableModel m_importance;
    QTableView* m_table;
};

} // namespace icd
