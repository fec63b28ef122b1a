#include "widgets/lessons/lesson_player.h"

#include "widgets/style/wording.h"

#include <QPointer>

namespace icd {

LessonPlayer::LessonPlayer(RunController& controller) : m_controller(controller)
{
    connect(&controller, &RunController::runChanged, this, &LessonPlayer::followRun);
    connect(&controller, &RunController::ticked, this, &LessonPlayer::advance);
}

void LessonPlayer::open(LessonPtr lesson, int card)
{
    if (m_card != nullptr && m_card->placesPoints())
        m_attempts[m_card] = {m_lesson, m_choices.placed};
    m_lesson = std::move(lesson);
    m_card = m_lesson ? &m_lesson->cards.at(card) : nullptr;
    m_slides.clear();
    m_shown.reset();
    m_note.clear();
    m_answered.reset();
    m_total = 1;
    m_wanted = m_card != nullptr ? m_card->firstSlide : 0;
    m_isPlaying = m_isRevealed = false;
    Choices choices = m_card != nullptr ? m_card->choices : Choices();
    if (m_attempts.contains(m_card))
        choices.placed = m_attempts[m_card].second;
    choose(std::move(choices));
    emit changed();
}

void LessonPlayer::reset()
{
    m_attempts.erase(m_card);
    m_choices = m_card != nullptr ? m_card->choices : Choices();
}

std::optional<Card> LessonPlayer::moment() const
{
    if (!m_shown)
        return {};
    Card shown = *m_card;
    shown.source = shown.source ? shown.source : m_info;
    shown.choices = m_choices;
    shown.firstSlide = timeline().shown;
    return shown;
}

void LessonPlayer::answer(int option)
{
    if (m_card == nullptr || !m_card->question || m_answered || option >= std::ssize(m_card->question->options))
        return;
    const bool wasWaiting = isWaiting();
    m_answered = option;
    m_isRevealed = !wasWaiting || !m_card->exhibit;
    if (wasWaiting)
        togglePlay();
    else
        show();
}

bool LessonPlayer::isWaiting() const
{
    return m_card != nullptr && m_card->question && m_card->question->isPrediction && !m_answered;
}

void LessonPlayer::choose(Choices choices)
{
    m_choices = std::move(choices);
    m_isOutdated = true;
    fetch();
}

void LessonPlayer::togglePlay()
{
    m_isPlaying = !m_isPlaying && m_total > 1 && !isWaiting();
    if (m_isPlaying && m_wanted + 1 >= m_total)
        m_wanted = 0;
    m_sinceSlide.start();
    show();
}

void LessonPlayer::seek(int slide)
{
    m_isPlaying = false;
    m_wanted = isWaiting() ? m_wanted : std::clamp(slide, 0, m_total - 1);
    show();
}

TimelineState LessonPlayer::timeline() const
{
    const int computed = std::max(0, static_cast<int>(m_slides.size()) - 1);
    return {.shown = std::min(m_wanted, computed),
            .computed = computed,
            .last = m_total - 1,
            .status = isWaiting()    ? "predict first"
                      : m_shown      ? qs(m_shown->moment)
                      : m_isFetching ? "computing…"
                                     : "",
            .isPlaying = m_isPlaying};
}

void LessonPlayer::followRun()
{
    const std::shared_ptr<const RunInfo> old = std::exchange(m_info, m_controller.frame().info);
    if (!m_info || (old && old->data == m_info->data))
        return;
    std::erase_if(m_attempts, [](const auto& attempt) { return !attempt.first->source; });
    if (m_card != nullptr && m_card->source) {
        fetch();
        return;
    }
    m_slides.clear();
    m_shown.reset();
    m_wanted = m_card != nullptr ? m_card->firstSlide : 0;
    m_choices.query.reset();
    m_choices.placed = Choices().placed;
    choose(m_choices);
    emit changed();
}

void LessonPlayer::fetch()
{
    if (m_isFetching || m_card == nullptr || !m_card->exhibit || !m_info)
        return;
    if (std::exchange(m_isOutdated, false)) {
        m_projector = std::make_shared<Projector>(m_lesson, *m_card, m_choices, m_info,
                                                  m_projector ? m_projector->material() : nullptr);
        m_slides.clear();
    } else if (std::ssize(m_slides) >= m_total || m_hasFailed) {
        return;
    }
    m_isFetching = true;
    Session& session = m_controller.session();
    session.sendLatest("lesson", [&session, player = QPointer(this), projector = m_projector](Workbench& bench) {
        std::shared_ptr<const Slide> slide;
        std::string failure;
        try {
            slide = std::make_shared<const Slide>(projector->next());
        } catch (const std::exception& error) {
            failure = windowText(noteOf(error)).toStdString();
        }
        session.reply(bench, [=] {
            if (player)
                player->take(*projector, slide, failure);
        });
    });
}

void LessonPlayer::take(const Projector& source, const std::shared_ptr<const Slide>& slide, const std::string& failure)
{
    m_isFetching = false;
    m_hasFailed = !slide;
    // A slide of choices that have since changed is still shown, or a drag would show nothing until it rests.
    if (&source.card() == m_card && (m_card->source || source.source()->data == m_info->data)) {
        m_note = slide ? source.note() : failure;
        if (slide)
            m_slides.push_back(slide);
        m_total = slide ? source.reel().slides : std::max(1, static_cast<int>(m_slides.size()));
        m_slidesPerSecond = source.reel().slidesPerSecond;
        m_wanted = std::min(m_wanted, m_total - 1);
        show();
    }
    fetch();
}

void LessonPlayer::advance()
{
    if (!m_isPlaying || static_cast<double>(m_sinceSlide.elapsed()) * m_slidesPerSecond * m_speed < 1000)
        return;
    m_sinceSlide.start();
    m_wanted += m_wanted + 1 < std::ssize(m_slides) ? 1 : 0;
    m_isPlaying = m_wanted + 1 < m_total;
    show();
}

void LessonPlayer::show()
{
    // A card of one slide has nothing to show before its answer.
    if (!m_slides.empty() && (!isWaiting() || m_wanted + 1 < m_total))
        m_shown = m_slides[timeline().shown];
    m_isRevealed = m_isRevealed || (m_answered && m_shown && timeline().shown + 1 == m_total);
    emit changed();
}

} // namespace icd
