#pragma once

#include "widgets/style/themed_plot.h"
#include "widgets/views/run_view.h"

namespace icd {

/// How far the predictions of a numeric label are from the held-out rows' own.
class ErrorsView : public RunView {
public:
    explicit ErrorsView(RunController& controller);

protected:
    void follow() override;

private:
    /// Across is the prediction. Up is the row's label, or for `residuals` that less the prediction.
    void draw(ThemedPlot& plot, bool residuals) const;
    QPointF placeOf(int place, bool residuals) const;
    void selectAt(const ThemedPlot& plot, bool residuals, QPointF pixel);

    std::shared_ptr<const Findings> m_findings;
    ThemedPlot* m_againstActual;
    ThemedPlot* m_residuals;
};

} // namespace icd
