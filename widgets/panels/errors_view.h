#pragma once

#include "widgets/panels/evaluation_view.h"
#include "widgets/style/themed_plot.h"

namespace icd {

/// How far the predictions of a numeric label are from the test rows' own.
class ErrorsView : public EvaluationView {
public:
    explicit ErrorsView(RunController& controller);

protected:
    void redraw() override;

private:
    /// Across is the prediction. Up is the row's label, or for `residuals` that less the prediction.
    void draw(ThemedPlot& plot, bool residuals) const;
    QPointF placeOf(int testRow, bool residuals) const;
    void selectAt(const ThemedPlot& plot, bool residuals, QPointF pixel);

    ThemedPlot* m_againstActual;
    ThemedPlot* m_residuals;
};

} // namespace icd
