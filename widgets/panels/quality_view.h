#pragma once

#include "widgets/panels/calibration_plot.h"
#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/style/themed_plot.h"
#include "widgets/window/run_controller.h"

namespace icd {

/// How the points on show do on test rows, beside the decision that turns their probabilities into classes.
class QualityView : public QWidget {
public:
    explicit QualityView(RunController& controller);

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void follow();
    void drawRoc(const std::vector<std::string>& classes);
    void fillConfusion(const Dataset& data);
    void selectCell(int actual, int predicted);

    RunController& m_controller;
    std::shared_ptr<const Evaluation> m_evaluation;
    Selection m_selection;
    ThemedPlot* m_roc;
    CalibrationPlot* m_calibration;
    TextTableModel m_confusion;
    QTableView* m_table;
};

} // namespace icd
