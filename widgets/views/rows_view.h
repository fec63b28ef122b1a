#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/views/run_view.h"
#include <QLineEdit>

namespace icd {

/// The real rows with their predictions, to sort and to filter. The worker does both.
class RowsView : public RunView {
public:
    explicit RowsView(RunController& controller);

protected:
    void follow() override;
    void hideEvent(QHideEvent* event) override;

private:
    void ask();
    void fill();
    void choose(const QModelIndex& index);

    std::shared_ptr<const RowList> m_list;
    std::shared_ptr<const Table> m_table; ///< That the filter and the order are for.
    Selection m_selection;                ///< When it last chose which rows to list.
    bool m_isFollowing = false;
    QComboBox* m_which;
    QLineEdit* m_filter;
    QLabel* m_count;
    TextTableModel m_model;
    TableView* m_view;
};

} // namespace icd
