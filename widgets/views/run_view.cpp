#include "widgets/views/run_view.h"

#include <QEvent>

namespace icd {

RunView::RunView(RunController& controller) : m_controller(controller)
{
    connect(&controller, &RunController::detailsChanged, this, &RunView::followIfVisible);
}

bool RunView::hasChanged(const std::vector<std::shared_ptr<const void>>& values)
{
    return std::exchange(m_shown, values) != values;
}

void RunView::showEvent(QShowEvent* /*event*/)
{
    followIfVisible();
}

void RunView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        m_shown.clear();
        followIfVisible();
    }
}

void RunView::followIfVisible()
{
    if (isVisible() && frame().info)
        follow();
}

} // namespace icd
