#pragma once

#include "widgets/style/themed_plot.h"
#include "widgets/window/run_controller.h"

namespace icd {

/// What the best step is chosen by, over the steps. It shows the values under the cursor, and a click jumps there.
class CurvesPlot : public ThemedPlot {
public:
    explicit CurvesPlot(RunController& controller);

protected:
    void restyle() override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void follow();
    void placeCursor();

    RunController& m_controller;
    std::shared_ptr<const History> m_history;
    std::optional<int> m_hoveredStep;
    QString m_name;        ///< Of that criterion.
    QCPGraph* m_unsettled; ///< Steps that cannot be chosen.
    QCPGraph* m_settled;
    QCPGraph* m_best;
    QCPItemStraightLine* m_cursor;
    QCPTextElement* m_readout;
};

} // namespace icd
