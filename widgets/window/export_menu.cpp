// The menus through which things leave the program: exports, and lessons of one's own.

#include "core/base/platform/files.h"
#include "core/base/text.h"
#include "core/data/reading/run_file_name.h"
#include "widgets/dialogs/export_dialog.h"
#include "widgets/dialogs/page_dialog.h"
#include "widgets/figures/figure_dialog.h"
#include "widgets/style/controls.h"
#include "widgets/style/save_dialogs.h"
#include "widgets/window/menus.h"

#include <QActionGroup>
#include <QFileDialog>
#include <QMenuBar>

namespace icd {
namespace {

constexpr const char* lessonFilter = "Lesson (*.md)";

void ifChosen(const QString& path, const std::function<void(const QString&)>& write)
{
    if (!path.isEmpty())
        write(path);
}

} // namespace

void Menus::buildExportMenu(QMenu* menu)
{
    m_needingRun << add(menu, "&Report…", "Ctrl+Shift+R",
                        "Write the findings, the slices and the scores as one page, which holds no real row.", [this] {
                            ifChosen(askForSavePath(&m_window, "Save the report", m_document.stem() + "-report.html",
                                                    {"Web page (*.html)"}),
                                     [this](const QString& path) { m_exporter.saveReport(path); });
                        });
    m_needingRun << add(menu, "Distilled &table…", "Ctrl+E",
                        "Write the points on show, or rows for other tools, in your units.",
                        [this] { askToExportTable(); });
    menu->addSeparator();
    m_needingPicture << add(menu, "&Copy picture", "Ctrl+C", "Put what is on show on the clipboard.",
                            [this] { copyFigure(m_exporter.stageFigure(m_stage->size())); });
    m_needingPicture << add(menu, "&Picture…", "Ctrl+Shift+C", "Save what is on show as PNG, SVG or PDF.", [this] {
        present(new FigureDialog(m_exporter.stageDrawing(), &m_window), [this](const FigureDialog& dialog) {
            emit m_exporter.finished(dialog.savedPath().isEmpty() ? "Copied." : "Saved " + dialog.savedPath() + ".");
        });
    });
    m_needingPicture << add(menu, "&Four-panel strip…", "", "Four moments side by side, as in the paper's Figure 1.",
                            [this] {
                                ifChosen(askForFigurePath(&m_window, m_exporter.stem() + "-strip"),
                                         [this](const QString& path) { m_exporter.saveStrip(path); });
                            });
    m_needingPicture << add(menu, "&Animation…", "", "Save the run or the card so far as an animated GIF.", [this] {
        ifChosen(askForSavePath(&m_window, "Save the animation", m_exporter.stem() + ".gif", {"Animation (*.gif)"}),
                 [this](const QString& path) { m_exporter.saveAnimation(path); });
    });
    QAction* page = add(menu, "&Web page…", "", "Write the run or the lesson as one file that plays in a browser.",
                        [this] { askToExportPage(); });
    m_needingRun << page;
    m_alwaysOn << page;
    m_alwaysOn << add(
        menu, "Play&ground…", "", "Write one web page in which anyone can distil, on any computer or phone.", [this] {
            ifChosen(askForSavePath(&m_window, "Export the playground", "playground.html", {"Web page (*.html)"}),
                     [this](const QString& path) { m_exporter.savePlayground(path); });
        });
    m_actions.saveAttempt =
        add(menu, "&My attempt…", "", "Save the points that you have placed in a challenge, to hand them in.", [this] {
            ifChosen(askForSavePath(&m_window, "Save your attempt", m_exporter.stem() + attemptFileSuffix,
                                    {QString("Attempt (*%1)").arg(attemptFileSuffix)}),
                     [this](const QString& path) { m_exporter.saveAttempt(path); });
        });
    m_alwaysOn << m_needingPicture << m_actions.saveAttempt;
}

void Menus::askToExportTable()
{
    const Frame& frame = m_controller.frame();
    present(new ExportDialog(frame.info->data->training, frame.main.snapshot->context.size(),
                             frame.info->request.noCopies, &m_window),
            [this](const ExportDialog& dialog) {
                const ExportChoice choice = dialog.choice();
                ifChosen(askForSavePath(&m_window, "Export the distilled table",
                                        m_document.stem() + (choice.portableRows ? "-portable.csv" : "-distilled.csv"),
                                        writtenTableFilters()),
                         [&](const QString& path) { m_exporter.exportTable(m_lastExport = path, choice); });
            });
}

void Menus::askToExportPage()
{
    const LessonPtr subject = m_exporter.pageSubject();
    const auto save = [this, subject](PageRows rows) {
        ifChosen(askForSavePath(&m_window, "Export the web page", fileNameOf(subject->title) + ".html",
                                {"Web page (*.html)"}),
                 [&](const QString& path) { m_exporter.savePage(path, rows); });
    };
    if (usualRowsOf(*subject, *m_controller.frame().info) == PageRows::Included) // Made-up rows are about no one.
        save(PageRows::Included);
    else
        present(new PageDialog(*subject, *m_controller.frame().info, &m_window),
                [save](const PageDialog& dialog) { save(dialog.rows()); });
}

void Menus::buildLessonsMenu()
{
    m_ofTheRun->setExclusionPolicy(QActionGroup::ExclusionPolicy::None);
    for (QAction* action : m_window.actions())
        m_ofTheRun->addAction(action);
    for (QAction* always : m_alwaysOn + QList{m_actions.open, m_actions.gallery, m_actions.paint, m_actions.dark,
                                              m_actions.presenter, m_actions.escape})
        m_ofTheRun->removeAction(always);

    QMenu* menu = m_window.menuBar()->addMenu("Less&ons");
    m_actions.lessons = addToggle(menu, "&Lessons", "Ctrl+L",
                                  "Guided lessons on the data at hand, from decision trees to distillation.");
    connect(m_actions.lessons, &QAction::toggled, m_ofTheRun, &QActionGroup::setDisabled);
    menu->addSeparator();
    for (const LessonPtr& lesson : builtInLessons())
        m_actions.eachLesson << add(menu, qs(fmt::format("&{}. {}", m_actions.eachLesson.size() + 1, lesson->title)),
                                    "", qs(counted(std::ssize(lesson->cards), "card")));
    menu->addSeparator();
    add(menu, "&Open a lesson…", "", "From a Markdown file, which is read again whenever you save it.", [this] {
        ifChosen(QFileDialog::getOpenFileName(&m_window, "Open a lesson", qs(m_shelf.lastPath()), lessonFilter),
                 [this](const QString& path) { m_document.openFile(path); });
    });
    m_copyLesson =
        add(menu, "&Copy this lesson…", "", "Save a built-in lesson as a file, to make it your own.", [this] {
            const LessonPtr lesson = m_player.lesson();
            ifChosen(askForSavePath(&m_window, "Copy the lesson", fileNameOf(lesson->title) + ".md", {lessonFilter}),
                     [&](const QString& path) { copyLesson(*lesson, path); });
        });
    m_needingPicture << add(
        menu, "&Add this moment to a lesson…", "Ctrl+Shift+L", "Write a card that opens on what is on the stage now.",
        [this] {
            const QString last = m_shelf.lastPath().empty() ? "my lesson.md" : qs(m_shelf.lastPath());
            ifChosen(askForSavePath(&m_window, "Add to a lesson, or name a new one", last, {lessonFilter}, false),
                     [this](const QString& path) {
                         m_exporter.addMoment(path, [this, path] { m_shelf.open(path.toStdString(), false); });
                     });
        });
}

void Menus::copyLesson(const Lesson& lesson, const QString& path)
{
    try {
        writeFile(path.toStdString(), lesson.markdown);
        m_document.openFile(path);
    } catch (const std::exception& error) {
        emit m_exporter.failed(noteOf(error));
    }
}

} // namespace icd
