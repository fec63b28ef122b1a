#pragma once

#include "widgets/window/run_controller.h"
#include <QLabel>

namespace icd {

/// How well the points on show do on held-out rows, beside as many random rows and the teacher. At rest these are the
/// export's own scores.
class ScorePanel : public QWidget {
public:
    explicit ScorePanel(RunController& controller);

    /// Without details it has one score, which for classes is the accuracy.
    void showDetails(bool areShown);

protected:
    void changeEvent(QEvent* event) override;

private:
    struct Line {
        QLabel* name;
        QLabel* value;
    };

    void follow();
    void enlargeScore();

    RunController& m_controller;
    bool m_showsDetails = false;
    QLabel* m_title;
    QLabel* m_score;
    QLabel* m_name;
    QLabel* m_interval;
    QLabel* m_basis;
    Line m_random{};
    Line m_teacher{};
    std::array<Line, 2> m_others{};
};

} // namespace icd
