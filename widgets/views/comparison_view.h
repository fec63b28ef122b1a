#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/views/run_view.h"

namespace icd {

/// The open run against another on the shelf: paired differences, disagreements and matched points.
class ComparisonView : public RunView {
public:
    explicit ComparisonView(RunController& controller);

protected:
    void follow() override;

private:
    void listDifferences(const Findings& own);
    void listMatches(const std::shared_ptr<const Findings>& own);

    std::shared_ptr<const ShelfView> m_shelf;
    std::vector<int> m_points; ///< On each line of the matches.
    QLabel* m_title;
    QLabel* m_matchesKey;
    QPushButton* m_disagreeing;
    QPushButton* m_beside;
    TextTableModel m_differences;
    TextTableModel m_matches;
    TableView* m_matchesView;
};

} // namespace icd
