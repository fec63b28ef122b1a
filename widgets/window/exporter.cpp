#include "widgets/window/exporter.h"

#include "core/base/platform/files.h"
#include "core/compare/baselines/portability.h"
#include "core/data/writing/export_paths.h"
#include "core/desktop/session/stills.h"
#include "core/findings/report.h"
#include "core/pipeline/pipeline.h"
#include "core/serving/export/decision_text.h"
#include "widgets/figures/gif.h"
#include "widgets/lessons/slide_figure.h"
#include "widgets/stage/stage_plot.h"
#include "widgets/style/controls.h"
#include "widgets/style/save_dialogs.h"
#include "widgets/style/wording.h"
#include <QFileInfo>

namespace icd {
namespace {

constexpr QSize stripPanelSize(420, 440);
constexpr QSize animationSize(680, 560);
constexpr QSize slideSize(960, 600);

QString summaryOf(const Result& made, const Run& run, const std::string& path)
{
    std::string warnings;
    for (const Note& note : made.warnings(*run.data()))
        warnings += note.code == "all-rows" ? "" : " " + windowText(note).toStdString();
    if (!run.decision().isPlain())
        warnings += " It predicts " + ruleText(run.decision(), run.data()->encoding.classes()) + ".";
    return qs(fmt::format("Wrote {} to {}, with its side file. {}{}", counted(made.written.points.size(), "point"),
                          path, windowText(made.audit.note()).toStdString(), warnings));
}

std::vector<Figure> figuresOf(const std::vector<Scene>& scenes, QSize size)
{
    std::vector<Figure> figures(scenes.size());
    std::ranges::transform(scenes, figures.begin(),
                           [&](const Scene& scene) { return StagePlot::figureOf(scene, size); });
    return figures;
}

QString captionOf(const Pane& pane, const RunInfo& info)
{
    return qs(fmt::format("step {}{} · {}", pane.snapshot->step,
                          pane.evaluation ? " · test " + scoresPhrase(pane.evaluation->scores) : "", info.modelTitle));
}

QString exportPortably(const Run& run, const ExportChoice& choice, const std::string& path, const StopToken& stop,
                       const ReportProgress& progress)
{
    Request request = run.request();
    request.portable = true;
    request.points = choice.portableRows;
    request.noCopies = choice.noCopies;
    request.recipe = Recipe::Best;
    request.resetLimits();
    Run portable = restartRun(run, request, stop);
    const auto report = [&](const Run& now) {
        progress(now.shareDone());
        return true;
    };
    const Monitor monitor{.stop = stop, .afterStep = report};
    proceed(portable, monitor);
    const Result made = exportRun(portable, monitor);
    stop.check();
    writeExport(made.written.files, path);
    return qs(fmt::format("Wrote {} to {}. {} ", counted(made.written.points.size(), "portable row"), path,
                          portabilitySentence(
                              measurePortability(portable, testedPoints(portable, portable.best(), made), stop)))) +
           windowText(made.audit.note());
}

} // namespace

Exporter::Exporter(RunController& controller, const LessonPlayer& player) : m_controller(controller), m_player(player)
{
    connect(&m_encoding, &BackgroundJob::failed, this, &Exporter::failed);
}

void Exporter::exportTable(const QString& path, const ExportChoice& choice)
{
    m_controller.session().start("Exporting",
                                 [this, choice, out = path.toStdString()](Workbench& bench, const StopToken& stop,
                                                                          const ReportProgress& progress) {
                                     const Run& run = bench.run();
                                     refuseToOverwriteSource(*run.data()->table, out);
                                     checkExportPath(out, {});
                                     QString message;
                                     if (choice.portableRows) {
                                         message = exportPortably(run, choice, out, stop, progress);
                                     } else {
                                         Request asked = run.request();
                                         asked.noCopies = choice.noCopies;
                                         const Result made = exportStep(run, *bench.shown(), asked, stop);
                                         stop.check();
                                         writeExport(made.written.files, out);
                                         bench.noteExport();
                                         message = summaryOf(made, run, out);
                                     }
                                     return [this, message] { emit finished(message); };
                                 });
}

void Exporter::saveReport(const QString& path)
{
    m_controller.session().start(
        "Writing the report", [this, path](Workbench& bench, const StopToken& stop, const ReportProgress&) {
            refuseToOverwriteSource(*bench.run().data()->table, path.toStdString());
            OutputFile file(path.toStdString());
            bench.pause();
            const std::shared_ptr<const Findings> findings = bench.findings(stop);
            for (const char* rival : {"xgboost-tuned", "random-forest"})
                bench.fitBaseline(learnerNamed(rival), stop);
            std::vector<RivalScore> rivals;
            const std::shared_ptr<const BaselineScores> scores = bench.frame().baselines;
            for (const BaselineScore& rival : *scores)
                rivals.push_back({rival.learner->title, rival.scores});
            file.write(reportOf(bench.run(), *findings, rivals, stop));
            file.commit();
            return [this, path] { emit finished("Saved the report as " + path + ". It holds no real row."); };
        });
}

void Exporter::predict(const PredictionJob& wanted)
{
    m_controller.session().start("Predicting", [this, wanted](Workbench& bench, const StopToken& stop,
                                                              const ReportProgress& progress) {
        PredictionJob job = wanted;
        job.device = bench.device();
        const PredictionSummary summary = predictFile(job, progress, stop);
        QString message = qs(fmt::format("Wrote {} to {}.", counted(summary.rows, "prediction"), job.out));
        if (summary.scoredRows > 0 && summary.scores.isRegression())
            message += " On the labelled rows, R² is " + scoreText(summary.scores.numbers().r2) +
                       " and the 90% intervals hold " + scoreText(100 * summary.scores.numbers().coverage, 1) + "%.";
        else if (summary.scoredRows > 0)
            message += " On the labelled rows, AUC is " + scoreText(summary.scores.classes().auc) +
                       " and accuracy is " + scoreText(summary.scores.classes().accuracy) + ".";
        for (const Note& note : summary.notes)
            message += " " + windowText(note);
        return [this, message] { emit finished(message); };
    });
}

QString Exporter::stem() const
{
    const std::shared_ptr<const RunInfo>& info = m_controller.frame().info;
    return showsLesson() ? fileNameOf(m_player.card()->title) : stemOf(*info->data->table);
}

Drawing Exporter::stageDrawing() const
{
    if (showsLesson())
        return drawingOf(m_player.slide() ? *m_player.slide() : Slide(), stem());
    std::vector<Scene> scenes;
    for (Scene scene : {m_controller.mainScene(), m_controller.baselineScene()}) {
        scene.probe.reset();
        scene.showsKey = false;
        if (scene.pane.snapshot)
            scenes.push_back(std::move(scene));
    }
    const auto paint = [scenes](QCPPainter& painter, QSize size) {
        sideBySide(figuresOf(scenes, {size.width() / static_cast<int>(scenes.size()), size.height()})).paint(painter);
    };
    return {stem(), paint, captionOf(scenes.at(0).pane, *scenes[0].info), true};
}

Figure Exporter::stageFigure(QSize stageSize) const
{
    const int stages = m_controller.baselineScene().pane.snapshot ? 2 : 1;
    return plainFigure(stageDrawing(),
                       showsLesson() ? slideSize : QSize(stages * stageSize.width(), stageSize.height()));
}

void Exporter::saveStage(const QString& path, QSize stageSize)
{
    saveFigureTo(stageFigure(stageSize), path);
}

std::vector<Slide> Exporter::someSlides(int count)
{
    if (!m_player.slide()) {
        emit failed({"no-picture", "The card has no picture on show"});
        return {};
    }
    const std::vector<std::shared_ptr<const Slide>> all = m_player.slides();
    std::vector<Slide> some(std::min<std::size_t>(count, all.size()));
    for (std::size_t index = 0; index < some.size(); ++index)
        some[index] = *all[index * (all.size() - 1) / std::max<std::size_t>(1, some.size() - 1)];
    return some;
}

void Exporter::saveStrip(const QString& path)
{
    if (showsLesson()) {
        std::vector<Figure> panels;
        for (const Slide& slide : someSlides(4)) {
            Drawing drawing = drawingOf(slide.stages.size() == 1 ? Slide{{}, {}, slide.stages} : slide, {});
            drawing.key = qs(slide.moment);
            panels.push_back(plainFigure(drawing, slide.stages.size() == 1 ? stripPanelSize : slideSize));
        }
        if (!panels.empty())
            saveFigureTo(sideBySide(panels), path);
        return;
    }
    withStills([](const Frame& frame) { return stripSteps(*frame.history); }, {513, 8000},
               [this, path](const std::vector<Scene>& scenes) {
                   saveFigureTo(sideBySide(figuresOf(scenes, stripPanelSize)), path);
               });
}

void Exporter::saveAnimation(const QString& path)
{
    if (showsLesson()) {
        std::vector<Figure> figures;
        for (const Slide& slide : someSlides(60))
            figures.push_back(plainFigure(drawingOf(slide, {}), slideSize));
        if (!figures.empty())
            drawAnimation(figures, {}, path);
        return;
    }
    withStills(
        [](const Frame& frame) { return animationSteps(*frame.history, frame.history->last()->step); }, {257, 4000},
        [this, path](const std::vector<Scene>& scenes) { drawAnimation(figuresOf(scenes, animationSize), {}, path); });
}

void Exporter::withStills(const ChooseSteps& choose, const MapDetail& detail,
                          const std::function<void(std::vector<Scene>)>& use)
{
    ViewRequest view = m_controller.view();
    view.wantsMap = m_controller.layers().shading;
    m_controller.session().start("Drawing", [=, layers = m_controller.layers()](Workbench& bench, const StopToken& stop,
                                                                                const ReportProgress& progress) {
        std::vector<Scene> scenes;
        for (const Frame& still : makeStills(bench, view, choose(bench.frame()), detail, progress, stop))
            scenes.push_back({still.info, still.history, still.main, view.plane, view.region, layers,
                              captionOf(still.main, *still.info)});
        return [use, scenes] { use(scenes); };
    });
}

void Exporter::saveFigureTo(const Figure& figure, const QString& path)
{
    try {
        saveFigure(figure, path.toStdString());
        emit finished("Saved " + path + ".");
    } catch (const std::exception& error) {
        emit failed(noteOf(error));
    }
}

void Exporter::drawAnimation(std::vector<Figure> figures, std::vector<QImage> pictures, const QString& path)
{
    if (pictures.size() < figures.size()) { // Widgets must draw on this thread, so they take turns with the window.
        pictures.push_back(rasterise(figures[pictures.size()], 1));
        QTimer::singleShot(0, this, [=, this] { drawAnimation(figures, pictures, path); });
        return;
    }
    m_encoding.start([this, pictures, path](const StopToken& stop, const ReportProgress&) {
        writeFile(path.toStdString(), encodeGif(pictures, stop));
        return [this, path] { emit finished("Saved " + path + "."); };
    });
}

} // namespace icd
