#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/diagram_widget.h"
#include "widgets/style/text_table_model.h"
#include "widgets/style/themed_plot.h"
#include "widgets/views/run_view.h"

namespace icd {

/// How the export does on held-out rows, beside the decision that turns its probabilities into classes.
class QualityView : public RunView {
public:
    explicit QualityView(RunController& controller);

protected:
    void follow() override;

private:
    void drawRoc(const Focus& focus);
    void fillConfusion(const Focus& focus);
    void selectCell(int actual, int predicted);

    ThemedPlot* m_roc;
    DiagramWidget* m_calibration;
    QLabel* m_confusionKey;
    QLabel* m_rocKey;
    TextTableModel m_confusion;
    TableView* m_table;
};

} // namespace icd
