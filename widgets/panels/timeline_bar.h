#pragma once

#include "widgets/style/controls.h"
#include "widgets/window/run_controller.h"

#include <QSlider>
#include <QToolButton>

namespace icd {

/// A slider over the run's steps that shows how far they are computed, and which is the best.
class Scrubber : public QSlider {
public:
    Scrubber();
    void setMarks(int computed, int best);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    double xOf(int step) const;

    int m_computed = 0;
    int m_best = 0;
};

/// The actions that the timeline has buttons for.
struct PlayerActions {
    QAction* toStart;
    QAction* stepBack;
    QAction* play;
    QAction* stepForward;
    QAction* resumeHere;
    QAction* reset;
};

/// The controls of a video player, for a run.
class TimelineBar : public QWidget {
public:
    TimelineBar(RunController& controller, const PlayerActions& actions);

    /// Moves along the list of speeds.
    void changeSpeed(int offset);

protected:
    void changeEvent(QEvent* event) override;

private:
    void follow();
    void updateIcons();

    RunController& m_controller;
    std::vector<QToolButton*> m_buttons; ///< To start, back, play, forward.
    Scrubber* m_scrubber;
    QLabel* m_status;
    QComboBox* m_speed;
    QPushButton* m_resume;
    bool m_showsPause = false;
};

} // namespace icd
