// The parts of Exporter that take a lesson, or make one of the run.

#include "core/base/platform/files.h"
#include "core/base/text.h"
#include "core/desktop/lessons/moment.h"
#include "core/desktop/lessons/replay.h"
#include "core/user_data/attempt.h"
#include "widgets/style/controls.h"
#include "widgets/style/save_dialogs.h"
#include "widgets/window/exporter.h"

namespace icd {
namespace {

/// Without the run itself, which only the worker has.
Replay replayOnShow(const RunController& controller)
{
    const ViewRequest& view = controller.view();
    const Frame& frame = controller.frame();
    Replay replay{{}, frame.info->overview, view.plane, view.region, frame.main.snapshot->step, view.slices};
    replay.run.data = frame.info->data;
    replay.run.history = *frame.history;
    return replay;
}

/// Of one card.
Lesson lessonOfReplay(Replay replay)
{
    const std::string name = stemOf(*replay.run.data->table).toStdString();
    Lesson lesson{name, {{fmt::format("{} at step {}", name, replay.step)}}};
    showReplay(lesson.cards[0], std::move(replay));
    return lesson;
}

Lesson lessonOfRun(Replay replay, const Run& run)
{
    if (replay.run.data != run.data())
        throw Cancelled();
    replay.run = run.saved();
    replay.model = run.model();
    return lessonOfReplay(std::move(replay));
}

} // namespace

LessonPtr Exporter::pageSubject() const
{
    return showsLesson() ? m_player.lesson()
                         : std::make_shared<const Lesson>(lessonOfReplay(replayOnShow(m_controller)));
}

void Exporter::savePage(const QString& path, PageRows rows)
{
    m_controller.session().start(
        "Making the page",
        [this, path, rows, shown = m_player.lesson(), replay = replayOnShow(m_controller),
         open = m_controller.frame().info](Workbench& bench, const StopToken& stop, const ReportProgress& progress) {
            OutputFile file(path.toStdString());
            Lesson ofRun = shown ? Lesson() : lessonOfRun(replay, bench.run());
            for (Card& card : ofRun.cards)
                card.title.clear(); // The page's own says as much.
            const LessonPtr lesson = shown ? shown : std::make_shared<const Lesson>(std::move(ofRun));
            file.write(webPageOf(lesson, open, rows, progress, stop));
            file.commit();
            const QString message = "Saved " + path + ". " + qs(realRowsSentence(*lesson, *open, rows));
            return [this, message] { emit finished(message); };
        });
}

void Exporter::savePlayground(const QString& path)
{
    m_controller.session().start("Making the playground", [this, path](Workbench&, const StopToken& stop,
                                                                       const ReportProgress& progress) {
        OutputFile file(path.toStdString());
        file.write(playgroundPage(progress, stop));
        file.commit();
        return [this, path] { emit finished("Saved " + path + ". It holds nothing of yours, and needs no network."); };
    });
}

void Exporter::addMoment(const QString& path, const Continuation& then)
{
    const std::optional<Card> ofLesson = m_player.moment();
    const QString words = stageDrawing().key;
    m_controller.session().start("Adding a card", [=, this, replay = replayOnShow(m_controller)](
                                                      Workbench& bench, const StopToken&, const ReportProgress&) {
        const Card card = ofLesson ? *ofLesson : lessonOfRun(replay, bench.run()).cards[0];
        const std::string stored = addCardToLesson(path.toStdString(), card, words.toStdString());
        return [=, this] {
            then();
            emit finished("Added a card to " + path + ". It needs " + qs(stored) +
                          " beside it, which holds the whole table.");
        };
    });
}

void Exporter::saveAttempt(const QString& path)
{
    const Choices& choices = m_player.choices();
    if (!m_player.slide() || choices.placed.size() == 0) {
        emit failed({"no-points", "There is no attempt to save yet", "click the stage to place some points"});
        return;
    }
    const RunInfo& info = *m_player.slide()->stages.at(0).info;
    ChallengeAttempt attempt{
        m_player.lesson()->title,   m_player.card()->title, choices.goal,       choices.mostPoints, {},
        info.data->encoding.strata, choices.placed,         info.overview->test};
    m_controller.session().start(
        "Saving", [this, path, attempt](Workbench&, const StopToken&, const ReportProgress&) mutable {
            const NamedModel mini = openModel("mini", Device::cpu());
            attempt.model = {mini.name, mini.sha256};
            icd::saveAttempt(attempt, path.toStdString());
            const QString message =
                "Saved " + path + ", with the test rows. Its challenge is " + qs(attempt.fingerprint()) + ".";
            return [this, message] { emit finished(message); };
        });
}

} // namespace icd
