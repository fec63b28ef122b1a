#pragma once

#include "widgets/style/text_table_model.h"
#include "widgets/window/run_controller.h"

#include <QTableView>

namespace icd {

/// The test scores of the other learners on the run's split, once they have been asked for.
class BaselinesPanel : public QWidget {
public:
    explicit BaselinesPanel(RunController& controller);

protected:
    void changeEvent(QEvent* event) override;

private:
    void follow(const Frame& frame);
    /// So that it never scrolls, and cuts no name short.
    void fitTable();
    bool isBeside(int row) const;
    void toggleBeside(int row);
    void markTheOneBeside();

    RunController& m_controller;
    std::shared_ptr<const BaselineScores> m_scores;
    std::shared_ptr<const Evaluation> m_own; ///< Of the points, on the last line.
    TextTableModel m_model;
    QTableView* m_table;
};

} // namespace icd
