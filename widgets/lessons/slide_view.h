#pragma once

#include "widgets/lessons/lesson_player.h"

#include <QWidget>

class QLabel;

namespace icd {

class ChartPlot;
class DiagramView;
class LessonStage;

/// The player's slide: its finding, and under that its stages, diagram and charts.
class SlideView : public QWidget {
public:
    explicit SlideView(LessonPlayer& player);

    LessonStage& firstStage() { return *m_stages[0]; }

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void follow();
    void arrange();

    LessonPlayer& m_player;
    std::shared_ptr<const Slide> m_slide;
    QLabel* m_finding;
    std::vector<LessonStage*> m_stages;
    DiagramView* m_diagram;
    std::vector<ChartPlot*> m_charts;
    std::vector<QWidget*> m_parts; ///< Those in use, in the order of the slide's layout.
    int m_findingHeight = 0;       ///< It only grows during a card, so that the pictures keep still.
};

} // namespace icd
