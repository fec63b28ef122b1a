#pragma once

#include "widgets/lessons/lesson_player.h"
#include "widgets/lessons/lesson_shelf.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;

namespace icd {

class ProseView;

/// The choice of lesson, one card's words, question and dials, and the way to the next card.
class CardPanel : public QWidget {
public:
    /// The button for a challenge triggers `saveAttempt`.
    CardPanel(LessonPlayer& player, LessonShelf& shelf, QAction* saveAttempt);

    void showCard(int lesson, int card);
    /// Opens the last card on show again.
    void resume();
    /// Past the end of a lesson comes the next one.
    void turn(bool forward);
    void toggleMaths();

private:
    void listLessons();
    void reload(int lesson);
    void showText();
    void addDial(const Dial& dial, int index);

    LessonPlayer& m_player;
    LessonShelf& m_shelf;
    QComboBox* m_lessons;
    QCheckBox* m_maths;
    ProseView* m_text;
    QFormLayout* m_dials;
    QLabel* m_note;
    QPushButton* m_save;
    QPushButton* m_back;
    QLabel* m_place;
    QPushButton* m_next;
    int m_card = 0;
    Prose m_shownText;
};

} // namespace icd
