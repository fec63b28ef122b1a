#pragma once

#include "widgets/style/themed_plot.h"
#include "widgets/window/run_controller.h"

namespace icd {

/// How far the predictions of a numeric label are from the test rows' own.
class ErrorsView : public QWidget {
public:
    explicit ErrorsView(RunController& controller);

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void follow();
    /// Across is the prediction. Up is the row's label, or for `residuals` that less the prediction.
    void draw(ThemedPlot& plot, bool residuals) const;
    QPointF placeOf(int testRow, bool residuals) const;
    void selectAt(const ThemedPlot& plot, bool residuals, QPointF pixel);

    RunController& m_controller;
    std::shared_ptr<const Dataset> m_data;
    std::shared_ptr<const Evaluation> m_evaluation;
    Selection m_selection;
    ThemedPlot* m_againstActual;
    ThemedPlot* m_residuals;
};

} // namespace icd
