#include "widgets/panels/evaluation_view.h"

#include <QEvent>

namespace icd {

EvaluationView::EvaluationView(RunController& controller, Task task) : m_controller(controller), m_task(task)
{
    connect(&controller, &RunController::detailsChanged, this, &EvaluationView::follow);
}

void EvaluationView::showEvent(QShowEvent* /*event*/)
{
    follow();
}

void EvaluationView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        m_evaluation.reset();
        follow();
    }
}

void EvaluationView::follow()
{
    const Frame& frame = m_controller.frame();
    const std::shared_ptr<const Evaluation>& newest = frame.main.evaluation;
    const Selection& selected = m_controller.view().selection;
    if (!isVisible() || !newest || newest->answers.task() != m_task ||
        (m_evaluation == newest && m_selection == selected))
        return;
    m_dataset = frame.info->data;
    m_evaluation = newest;
    m_selection = selected;
    redraw();
}

} // namespace icd
