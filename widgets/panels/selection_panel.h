#pragma once

#include "widgets/style/text_table_model.h"
#include "widgets/views/run_view.h"
#include <QLabel>

namespace icd {

/// Several selected rows as a slice: their count, rates and score, beside the whole table's.
class SelectionPanel : public RunView {
public:
    explicit SelectionPanel(RunController& controller);

protected:
    void follow() override;

private:
    QLabel* m_title;
    QLabel* m_key;
    TextTableModel m_scores;
};

} // namespace icd
