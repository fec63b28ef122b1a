#pragma once

#include "widgets/panels/calibration_plot.h"
#include "widgets/panels/evaluation_view.h"
#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/style/themed_plot.h"

namespace icd {

/// How the points on show do on test rows, beside the decision that turns their probabilities into classes.
class QualityView : public EvaluationView {
public:
    explicit QualityView(RunController& controller);

protected:
    void redraw() override;

private:
    void drawRoc(const std::vector<std::string>& classes);
    void fillConfusion(const Dataset& data);
    void selectCell(int actual, int predicted);

    ThemedPlot* m_roc;
    CalibrationPlot* m_calibration;
    TextTableModel m_confusion;
    QTableView* m_table;
};

} // namespace icd
