#pragma once

#include "core/compare/sweep.h"
#include "widgets/style/controls.h"
#include "widgets/style/themed_plot.h"
#include "widgets/window/run_controller.h"

namespace icd {

/// Answers "how few points do I need?", by distilling the open table at several sizes and seeds.
class SweepDialog : public QDialog {
public:
    SweepDialog(RunController& controller, QWidget* parent);

private:
    void start();
    void stop();
    const Metric& chosenScore() const;
    void draw();
    QString verdict(const std::vector<Spread>& validated) const;
    void drawSpreads(const std::vector<Spread>& spreads, const QString& name, const QColor& colour, int shape);

    RunController& m_controller;
    Task m_task;
    std::vector<SweepResult> m_results;
    std::size_t m_expected = 0; ///< 0 unless a sweep is going on.
    int m_generation = 0;       ///< Tells a stopped sweep's late results from the next one's.
    QSpinBox* m_most;
    QSpinBox* m_seeds;
    QSpinBox* m_steps;
    QComboBox* m_score;
    QPushButton* m_start;
    ThemedPlot* m_plot;
    QLabel* m_verdict;
};

} // namespace icd
