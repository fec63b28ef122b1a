#pragma once

#include "core/desktop/session/background_job.h"
#include "core/pipeline/predict/prediction.h"
#include "widgets/dialogs/export_dialog.h"
#include "widgets/figures/drawing.h"
#include "widgets/lessons/lesson_player.h"
#include "widgets/page/web_page.h"
#include "widgets/window/run_controller.h"

namespace icd {

/// Everything that leaves the program as a file: the distilled table, predictions, pictures, pages and cards.
/// Each function ends with `finished`, or with `failed` here or on the session.
class Exporter : public QObject {
    Q_OBJECT

public:
    /// Pictures and pages are of the player's lesson while it has one, and otherwise of the run.
    Exporter(RunController& controller, const LessonPlayer& player);

    bool showsLesson() const { return m_player.card() != nullptr; }
    /// For the names of new files.
    QString stem() const;

    void exportTable(const QString& path, const ExportChoice& choice = {});
    /// It trains the rivals first. A run that is playing is paused, and reported as it then is.
    void saveReport(const QString& path);
    void predict(const PredictionJob& wanted);

    /// The slide, or the stage with its baseline if it has one.
    Drawing stageDrawing() const;
    /// The same, with that size for each of the run's stages.
    Figure stageFigure(QSize stageSize) const;
    void saveStage(const QString& path, QSize stageSize);
    /// The paper's four panels.
    void saveStrip(const QString& path);
    void saveAnimation(const QString& path);

    /// What `savePage` would show, to ask about.
    LessonPtr pageSubject() const;
    void savePage(const QString& path, PageRows rows);
    void savePlayground(const QString& path);
    /// As a card of the lesson at `path`.
    void addMoment(const QString& path, const Continuation& then);
    void saveAttempt(const QString& path);

signals:
    void finished(const QString& message);
    void failed(const icd::Note& failure);

private:
    using ChooseSteps = std::function<std::vector<int>(const Frame&)>;

    void withStills(const ChooseSteps& choose, const MapDetail& detail,
                    const std::function<void(std::vector<Scene>)>& use);
    /// Up to `count` of the lesson's slides, from the first to the last. It reports a failure if there are none.
    std::vector<Slide> someSlides(int count);
    void saveFigureTo(const Figure& figure, const QString& path);
    void drawAnimation(std::vector<Figure> figures, std::vector<QImage> pictures, const QString& path);

    RunController& m_controller;
    const LessonPlayer& m_player;
    BackgroundJob m_encoding;
};

} // namespace icd
