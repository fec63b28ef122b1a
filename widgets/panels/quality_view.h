#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/style/themed_plot.h"
#include "widgets/window/run_controller.h"

namespace icd {

/// ROC curves and the confusion matrix of the points on show, on test rows.
class QualityView : public QWidget {
public:
    explicit QualityView(RunController& controller);

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void follow();
    void drawRoc(const std::vector<std::string>& classes);
    void fillConfusion(const std::vector<std::string>& classes);

    RunController& m_controller;
    std::shared_ptr<const Evaluation> m_evaluation;
    ThemedPlot* m_roc;
    TextTableModel m_confusion;
    QTableView* m_table;
};

} // namespace icd
