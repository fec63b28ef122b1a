#include "widgets/lessons/lesson_player.h"

#include "widgets/style/wording.h"

#include <QPointer>

namespace icd {

/// One card under one set of choices.
struct LessonPlayer::Projection {
    const Card* card = nullptr;
    Choices choices;
    std::shared_ptr<const RunInfo> info;
    std::shared_ptr<Material> material; ///< Handed on from one projection to the next.
    Reel reel = {};
    std::string failure = {};

    /// Null if it fails.
    std::shared_ptr<const Slide> compute(int index)
    {
        try {
            if (!material || !material->isOf(*info))
                material = std::make_shared<Material>(*info);
            if (index == 0)
                reel = card->exhibit->start(*material, choices);
            return std::make_shared<const Slide>(reel.slide(index));
        } catch (const std::exception& error) {
            failure = windowText(noteOf(error)).toStdString();
            return nullptr;
        }
    }
};

LessonPlayer::LessonPlayer(RunController& controller) : m_controller(controller)
{
    connect(&controller, &RunController::runChanged, this, &LessonPlayer::followRun);
    connect(&controller, &RunController::ticked, this, &LessonPlayer::advance);
}

void LessonPlayer::open(const Card* card)
{
    m_card = card;
    m_slides.clear();
    m_shown.reset();
    m_total = 1;
    m_wanted = 0;
    m_isPlaying = false;
    choose({card != nullptr ? card->options : std::vector<int>(), m_choices.query, m_choices.placed});
    emit changed();
}

void LessonPlayer::choose(Choices choices)
{
    m_choices = std::move(choices);
    m_isOutdated = true;
    fetch();
}

void LessonPlayer::togglePlay()
{
    m_isPlaying = !m_isPlaying && m_total > 1;
    if (m_isPlaying && m_wanted + 1 >= m_total)
        m_wanted = 0;
    m_sinceSlide.start();
    show();
}

void LessonPlayer::seek(int slide)
{
    m_isPlaying = false;
    m_wanted = std::clamp(slide, 0, m_total - 1);
    show();
}

TimelineState LessonPlayer::timeline() const
{
    const int computed = std::max(0, static_cast<int>(m_slides.size()) - 1);
    return {.shown = std::min(m_wanted, computed),
            .computed = computed,
            .last = m_total - 1,
            .status = m_shown ? qs(m_shown->moment) : "computing…",
            .isPlaying = m_isPlaying};
}

void LessonPlayer::followRun()
{
    const std::shared_ptr<const RunInfo> old = std::exchange(m_info, m_controller.frame().info);
    if (!m_info || (old && old->data == m_info->data))
        return;
    m_slides.clear();
    m_shown.reset();
    m_wanted = 0;
    choose({m_choices.options});
    emit changed();
}

void LessonPlayer::fetch()
{
    if (m_isFetching || m_card == nullptr || !m_info)
        return;
    if (std::exchange(m_isOutdated, false)) {
        m_projection =
            std::make_shared<Projection>(m_card, m_choices, m_info, m_projection ? m_projection->material : nullptr);
        m_slides.clear();
    } else if (std::ssize(m_slides) >= m_total || !m_projection->failure.empty()) {
        return;
    }
    m_isFetching = true;
    Session& session = m_controller.session();
    session.sendLatest("lesson", [&session, player = QPointer(this), projection = m_projection,
                                  index = static_cast<int>(m_slides.size())](Workbench& bench) {
        session.reply(bench, [player, projection, slide = projection->compute(index)] {
            if (player)
                player->take(*projection, slide);
        });
    });
}

void LessonPlayer::take(const Projection& source, const std::shared_ptr<const Slide>& slide)
{
    m_isFetching = false;
    // A slide of choices that have since changed is still shown, or a drag would show nothing until it rests.
    if (source.card == m_card && source.info->data == m_info->data) {
        m_note = slide ? source.material->note() : source.failure;
        if (slide)
            m_slides.push_back(slide);
        m_total = slide ? source.reel.slides : std::max(1, static_cast<int>(m_slides.size()));
        m_slidesPerSecond = source.reel.slidesPerSecond;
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
    if (!m_slides.empty())
        m_shown = m_slides[timeline().shown];
    emit changed();
}

} // namespace icd
