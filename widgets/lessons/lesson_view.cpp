#include "widgets/lessons/lesson_view.h"

#include "widgets/lessons/card_panel.h"
#include "widgets/lessons/lesson_stage.h"
#include "widgets/lessons/slide_view.h"

namespace icd {

LessonView::LessonView(LessonPlayer& player, LessonShelf& shelf, QAction* saveAttempt)
    : m_player(player), m_cards(new CardPanel(player, shelf, saveAttempt)), m_slide(new SlideView(m_player))
{
    const PlayerActions actions{addKey("To the start", "Home", "Show the first moment.", [this] { m_player.seek(0); }),
                                addKey("Step back", ",", "Go one moment back.", [this] { m_player.step(false); }),
                                addKey("Play or pause", "Space", "Play this card.", [this] { m_player.togglePlay(); }),
                                addKey("Step forward", ".", "Go one moment on.", [this] { m_player.step(true); }),
                                nullptr,
                                addKey("Reset", "Ctrl+R", "Put this card back as it was, without your points.", [this] {
                                    m_player.reset();
                                    m_cards->resume();
                                })};
    auto* timeline = new TimelineBar(
        actions, [this](int slide) { m_player.seek(slide); }, [this](double speed) { m_player.setSpeed(speed); });
    addKey("To the end", "End", {}, [this] { m_player.seek(m_player.timeline().last); });
    addKey("Next card", "PgDown", {}, [this] { m_cards->turn(true); });
    addKey("Previous card", "PgUp", {}, [this] { m_cards->turn(false); });
    addKey("Maths", "M", {}, [this] { m_cards->toggleMaths(); });
    addKey("Faster", "]", {}, [timeline] { timeline->changeSpeed(1); });
    addKey("Slower", "[", {}, [timeline] { timeline->changeSpeed(-1); });

    auto* halves = new QSplitter;
    halves->addWidget(m_cards);
    halves->addWidget(m_slide);
    halves->setChildrenCollapsible(false);
    halves->setSizes({3200, 6800}); // As shares of any width.
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(halves, 1);
    column->addWidget(timeline);
    setFocusPolicy(Qt::StrongFocus);

    connect(&m_player, &LessonPlayer::changed, timeline, [this, timeline] {
        timeline->follow(m_player.timeline());
        m_slide->setVisible(m_player.card() == nullptr || m_player.card()->exhibit);
    });
}

void LessonView::showLesson(int lesson)
{
    m_cards->showCard(lesson, 0);
}

void LessonView::showEvent(QShowEvent* /*event*/)
{
    if (m_player.card() == nullptr)
        m_cards->resume();
}

void LessonView::hideEvent(QHideEvent* event)
{
    if (!event->spontaneous()) // Not if the window is only minimised.
        m_player.open(nullptr);
}

void LessonView::keyPressEvent(QKeyEvent* event)
{
    if (m_slide->firstStage().takeKey(*event))
        return;
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)
        m_player.step(event->key() == Qt::Key_Right);
    else if (event->key() >= Qt::Key_0 && event->key() <= Qt::Key_9)
        m_player.answer(event->key() - Qt::Key_1);
    else
        QWidget::keyPressEvent(event);
}

QAction* LessonView::addKey(const QString& text, const QString& keys, const QString& tip,
                            const std::function<void()>& effect)
{
    QAction* action = addAction(text, QKeySequence(keys), this, effect);
    action->setStatusTip(tip);
    return action;
}

} // namespace icd
