#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/window/run_controller.h"

#include <QCheckBox>
#include <QSlider>

namespace icd {

/// The run's threshold and costs, and what its mistakes cost under them.
class DecisionPanel : public QWidget {
public:
    explicit DecisionPanel(RunController& controller);

private:
    void adoptRun();
    void send();
    void showDecision();
    void showOutcome();
    /// Only when asked, or the threshold would be tuned on the test rows.
    void checkOnTestRows();
    QString costText(const AnsweredRows& rows, const char* kind) const;
    bool setCost(int actual, int predicted, const QString& text);

    RunController& m_controller;
    std::shared_ptr<const Dataset> m_dataset;
    std::pair<std::shared_ptr<const Findings>, Decision> m_priced; ///< What the outcome is of.
    Decision m_decision;
    QCheckBox* m_hasThreshold;
    QComboBox* m_class;
    QSlider* m_slider;
    QLabel* m_rule;
    TextTableModel m_costs;
    QTableView* m_table;
    QPushButton* m_reset;
    QLabel* m_outcome;
    QPushButton* m_check;
    QLabel* m_checked;
};

} // namespace icd
