#pragma once

#include "widgets/window/run_controller.h"
#include <QWidget>

namespace icd {

/// A view that is dear to draw. It follows the run a few times a second, and only while it is visible.
class RunView : public QWidget {
protected:
    explicit RunView(RunController& controller);

    /// There is a run whenever it is called.
    virtual void follow() = 0;
    /// Whether any of `values` is another than at the last call, or the theme has changed. One call serves a view.
    bool hasChanged(const std::vector<std::shared_ptr<const void>>& values);

    RunController& controller() const { return m_controller; }
    const Frame& frame() const { return m_controller.frame(); }

    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void followIfVisible();

    RunController& m_controller;
    std::vector<std::shared_ptr<const void>> m_shown;
};

} // namespace icd
