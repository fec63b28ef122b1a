#pragma once

#include "widgets/window/run_controller.h"

#include <QWidget>

namespace icd {

/// A view of the test rows' scores. While it is visible, it redraws when they, the selection or the colours change.
class EvaluationView : public QWidget {
protected:
    /// It ignores runs on any other kind of label.
    EvaluationView(RunController& controller, Task task);

    virtual void redraw() = 0;

    RunController& controller() const { return m_controller; }
    /// These three are what was last drawn, and null before that.
    const std::shared_ptr<const Dataset>& dataset() const { return m_dataset; }
    const std::shared_ptr<const Evaluation>& evaluation() const { return m_evaluation; }
    const Selection& selection() const { return m_selection; }

    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void follow();

    RunController& m_controller;
    Task m_task;
    std::shared_ptr<const Dataset> m_dataset;
    std::shared_ptr<const Evaluation> m_evaluation;
    Selection m_selection;
};

} // namespace icd
