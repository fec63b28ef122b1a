#pragma once

#include "core/desktop/lessons/lesson.h"
#include "widgets/panels/timeline_bar.h"

#include "core/desktop/lessons/projector.h"
#include <QElapsedTimer>

namespace icd {

/// Has the worker compute one card's slides, one at a time so that nothing else waits long, and plays them.
class LessonPlayer : public QObject {
    Q_OBJECT

public:
    explicit LessonPlayer(RunController& controller);

    /// A null lesson stops all computing.
    void open(LessonPtr lesson, int card = 0);
    /// Puts the card back as it opens, without the reader's points.
    void reset();
    const LessonPtr& lesson() const { return m_lesson; }
    const Card* card() const { return m_card; }
    /// The card, but opening on what is on show. Empty if that is nothing.
    std::optional<Card> moment() const;

    /// One of the question's options, or `noAnswer` to go on without.
    void answer(int option);
    static constexpr int noAnswer = -1;
    const std::optional<int>& answered() const { return m_answered; }
    /// For a prediction, before which the card does not play.
    bool isWaiting() const;
    /// Whether the answer can be judged: at once, or for a prediction when the card has played.
    bool isRevealed() const { return m_isRevealed; }

    const Choices& choices() const { return m_choices; }
    /// Computes the slides again, and comes back to the same moment.
    void choose(Choices choices);

    void togglePlay();
    void step(bool forward) { seek(m_wanted + (forward ? 1 : -1)); }
    void seek(int slide);
    /// 1 is the exhibit's own pace.
    void setSpeed(double speed) { m_speed = speed; }

    /// Null until the card's first has come.
    const std::shared_ptr<const Slide>& slide() const { return m_shown; }
    /// As far as they are computed, and may be seen.
    std::vector<std::shared_ptr<const Slide>> slides() const { return isWaiting() ? std::vector{m_shown} : m_slides; }
    TimelineState timeline() const;
    /// Why the lesson is not on the user's data, or has failed.
    const std::string& note() const { return m_note; }
    bool isAtRest() const { return !m_isFetching && !m_isPlaying; }

signals:
    void changed();

private:
    void followRun();
    void fetch();
    void take(const Projector& source, const std::shared_ptr<const Slide>& slide, const std::string& failure);
    void advance();
    void show();

    RunController& m_controller;
    std::shared_ptr<const RunInfo> m_info;
    LessonPtr m_lesson;
    const Card* m_card = nullptr;
    Choices m_choices;

    std::map<const Card*, std::pair<LessonPtr, Context>> m_attempts; ///< So that turning a card loses none.
    std::optional<int> m_answered;
    bool m_isRevealed = false;
    std::shared_ptr<Projector> m_projector;
    bool m_hasFailed = false;
    bool m_isFetching = false; ///< While it is set, the projector is the worker's alone.
    bool m_isOutdated = false;
    std::vector<std::shared_ptr<const Slide>> m_slides;
    int m_total = 1;
    double m_slidesPerSecond = 1;
    std::string m_note;

    std::shared_ptr<const Slide> m_shown;
    int m_wanted = 0;
    bool m_isPlaying = false;
    double m_speed = 1;
    QElapsedTimer m_sinceSlide;
};

} // namespace icd
