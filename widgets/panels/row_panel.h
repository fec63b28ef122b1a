#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/window/run_controller.h"

namespace icd {

/// Why the chosen real row gets its prediction, with its values open to change.
class RowPanel : public QWidget {
public:
    explicit RowPanel(RunController& controller);

private:
    void follow();
    void showPrediction(const Dataset& data);
    void showPicture();
    void showEffects(const std::shared_ptr<const Dataset>& data);
    void showVotes(const std::shared_ptr<const Dataset>& data);
    /// False if the text is no value of that feature.
    bool suppose(const std::shared_ptr<const Dataset>& data, int feature, const QString& text);

    RunController& m_controller;
    std::shared_ptr<const RowExplanation> m_explanation;
    std::vector<int> m_features; ///< By the size of their effects, before any value was changed.
    std::vector<int> m_leantOn;
    QLabel* m_title;
    QLabel* m_prediction;
    QLabel* m_picture;
    QLabel* m_baseValue;
    TextTableModel m_effects;
    QTableView* m_table;
    QLabel* m_votesKey;
    TextTableModel m_votes;
    QTableView* m_votesView;
    QPushButton* m_restore;
};

} // namespace icd
