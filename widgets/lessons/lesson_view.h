#pragma once

#include "widgets/lessons/lesson_player.h"
#include "widgets/lessons/lesson_shelf.h"

namespace icd {

class CardPanel;
class SlideView;

/// Takes the place of the workspace and its timeline during the lessons. It computes only while it is visible.
class LessonView : public QWidget {
public:
    LessonView(LessonPlayer& player, LessonShelf& shelf, QAction* saveAttempt);

    void showLesson(int lesson);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QAction* addKey(const QString& text, const QString& keys, const QString& tip, const std::function<void()>& effect);

    LessonPlayer& m_player;
    CardPanel* m_cards;
    SlideView* m_slide;
};

} // namespace icd
