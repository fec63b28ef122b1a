#pragma once

#include "widgets/views/run_view.h"
#include <QLabel>

namespace icd {

/// For while nothing is selected: the weak slices, and the notes on the table and the run.
class SummaryPanel : public RunView {
public:
    SummaryPanel(RunController& controller, const std::function<void()>& showColumns);

    /// The view beside it may have them already.
    void showWeakSlices(bool areShown) { m_weak->setVisible(areShown); }

protected:
    void follow() override;

private:
    QWidget* m_weak;
    QLabel* m_notes;
};

} // namespace icd
