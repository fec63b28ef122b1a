#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/views/run_view.h"

namespace icd {

/// How the export does for each value of any column, under the slices in which it does worst.
class SlicesView : public RunView {
public:
    explicit SlicesView(RunController& controller);

protected:
    void follow() override;
    void hideEvent(QHideEvent* event) override;

private:
    void offerColumns();

    std::shared_ptr<const Table> m_table;
    std::shared_ptr<const std::vector<Slice>> m_slices;
    QComboBox* m_column;
    QLabel* m_key;
    TextTableModel m_model;
    TableView* m_view;
};

} // namespace icd
