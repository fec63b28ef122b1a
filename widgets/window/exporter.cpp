#include "widgets/window/exporter.h"

#include "core/export/decision_text.h"
#include "core/export/paths.h"
#include "core/platform/files.h"
#include "core/rivals/comparison.h"
#include "core/rivals/portability.h"
#include "core/session/stills.h"
#include "widgets/figures/gif.h"
#include "widgets/stage/stage_plot.h"
#include "widgets/style/controls.h"
#include "widgets/style/wording.h"

namespace icd {
namespace {

constexpr QSize stripPanelSize(420, 440);
constexpr QSize animationSize(680, 560);

QString summaryOf(const Export& made, const Transfer& transfer, const std::vector<std::string>& classes,
                  const Decision& decision, const std::string& path)
{
    std::string warnings;
    for (const Note& note : neverPredicted(made.confusion, classes))
        warnings += " " + sentence(note);
    if (!decision.isPlain())
        warnings += " It predicts " + ruleText(decision, classes) + ".";
    return qs(concat(made.verdictText(), " Wrote step ", made.step, " to ", path,
                     ", with its side file. Read back, it scores ", made.distilled.chiefName(), " ",
                     scoreText(made.distilled.chief()).toStdString(),
                     " on the test rows, and as many random rows score ", scoreText(made.random.chief()).toStdString(),
                     ". ", transfer.sentence(), " ", windowText(made.closeness.note()).toStdString(), warnings));
}

QString exportPortably(const Run& run, const ExportChoice& choice, const std::string& path, const StopToken& stop,
                       const ReportProgress& progress)
{
    Run portable = run.portable(choice.portableRows.value_or(0), stop);
    checkRoomFor(choice.copies, portable);
    const auto report = [&] {
        progress(portable.shareDone());
        return true;
    };
    portable.proceed(report, stop);
    const Export made = makeExport(portable, portable.distiller().best(), stop, choice.copies);
    stop.check();
    writeExport(made, path);
    return qs(concat("Wrote ", counted(made.written.size(), "portable row"), " to ", path, ". ",
                     portabilitySentence(measurePortability(portable, made.written, stop)), " ")) +
           windowText(made.closeness.note());
}

} // namespace

Exporter::Exporter(RunController& controller) : m_controller(controller)
{
    connect(&m_encoding, &BackgroundJob::failed, this, &Exporter::failed);
}

void Exporter::exportTable(const QString& path, const ExportChoice& choice)
{
    m_controller.session().start("Exporting", [this, choice, out = path.toStdString()](Workbench& bench,
                                                                                       const StopToken& stop,
                                                                                       const ReportProgress& progress) {
        const Run& run = bench.run();
        refuseToOverwriteSource(*run.data()->table, out);
        checkExportPath(out, {});
        QString message;
        if (choice.portableRows) {
            message = exportPortably(run, choice, out, stop, progress);
        } else {
            const Export made = makeExport(run, *bench.shown(), stop, choice.copies);
            stop.check();
            writeExport(made, out);
            bench.noteExport();
            message =
                summaryOf(made, measureTransfer(run, made, stop), run.data()->encoding.classes, run.decision(), out);
        }
        return [this, message] { emit finished(message); };
    });
}

void Exporter::predict(const PredictionJob& wanted)
{
    m_controller.session().start(
        "Predicting", [this, wanted](Workbench& bench, const StopToken& stop, const ReportProgress& progress) {
            PredictionJob job = wanted;
            job.device = bench.device();
            const PredictionSummary summary = predictFile(job, progress, stop);
            QString message = qs(concat("Wrote ", counted(summary.rows, "prediction"), " to ", job.out, "."));
            if (summary.scoredRows > 0 && summary.scores.isOfNumbers)
                message += " On the labelled rows, R² is " + scoreText(summary.scores.r2) +
                           " and the 90% intervals hold " + scoreText(100 * summary.scores.coverage, 1) + "%.";
            else if (summary.scoredRows > 0)
                message += " On the labelled rows, AUC is " + scoreText(summary.scores.auc) + " and accuracy is " +
                           scoreText(summary.scores.accuracy) + ".";
            for (const Note& note : summary.notes)
                message += " " + windowText(note);
            return [this, message] { emit finished(message); };
        });
}

Figure Exporter::stageFigure(QSize stageSize) const
{
    std::vector<Figure> stages;
    for (Scene scene : {m_controller.mainScene(), m_controller.rivalScene()}) {
        scene.probe.reset();
        scene.showsKey = false;
        if (scene.panel.snapshot)
            stages.push_back(StagePlot::figureOf(scene, stageSize));
    }
    return sideBySide(stages);
}

void Exporter::saveStage(const QString& path, QSize stageSize)
{
    saveFigureTo(stageFigure(stageSize), path);
}

void Exporter::saveStrip(const QString& path)
{
    withStills([](const Frame& frame) { return stripSteps(*frame.history); }, {513, 8000},
               [this, path](const std::vector<Scene>& scenes) {
                   std::vector<Figure> panels(scenes.size());
                   std::ranges::transform(scenes, panels.begin(), [](const Scene& scene) {
                       return StagePlot::figureOf(scene, stripPanelSize);
                   });
                   saveFigureTo(sideBySide(panels), path);
               });
}

void Exporter::saveAnimation(const QString& path)
{
    withStills([](const Frame& frame) { return animationSteps(*frame.history, frame.history->last()->step); },
               {257, 4000}, [this, path](std::vector<Scene> scenes) { drawAnimation(std::move(scenes), {}, path); });
}

void Exporter::withStills(const ChooseSteps& choose, const MapDetail& detail,
                          const std::function<void(std::vector<Scene>)>& use)
{
    ViewRequest view = m_controller.view();
    view.wantsMap = m_controller.layers().shading;
    m_controller.session().start("Drawing", [=, layers = m_controller.layers()](Workbench& bench, const StopToken& stop,
                                                                                const ReportProgress& progress) {
        std::vector<Scene> scenes;
        for (const Frame& still : makeStills(bench, view, choose(bench.frame()), detail, progress, stop)) {
            const QString caption = QString("step %1 · test accuracy %2 · ")
                                        .arg(still.main.snapshot->step)
                                        .arg(scoreText(still.main.evaluation->scores.accuracy));
            scenes.push_back({still.info, still.history, still.main, view.plane, view.region, layers,
                              caption + qs(still.info->modelTitle)});
        }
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

void Exporter::drawAnimation(std::vector<Scene> scenes, std::vector<QImage> pictures, const QString& path)
{
    if (pictures.size() < scenes.size()) { // Widgets must draw on this thread, so they take turns with the window.
        pictures.push_back(rasterise(StagePlot::figureOf(scenes[pictures.size()], animationSize), 1));
        QTimer::singleShot(0, this, [=, this] { drawAnimation(scenes, pictures, path); });
        return;
    }
    m_encoding.start([this, pictures, path](const StopToken& stop, const ReportProgress&) {
        writeFile(path.toStdString(), encodeGif(pictures, stop));
        return [this, path] { emit finished("Saved " + path + "."); };
    });
}

} // namespace icd
