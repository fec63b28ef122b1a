#include "app/explorer/batch.h"

#include "app/common/progress_line.h"
#include "app/common/terminal.h"
#include "core/base/platform/files.h"
#include "core/base/platform/process.h"
#include "core/data/interpreting/interpret.h"
#include "core/pipeline/saving/run_file.h"

#include <QCoreApplication>

namespace icd::cli {
namespace {

/// Runs the window's events until a condition holds, and turns any failure meanwhile into an exception.
class Waiter : public QObject {
public:
    explicit Waiter(MainWindow& window)
    {
        connect(&window.controller().session(), &Session::failed, this, [this](const Note& failure, bool isBadInput) {
            m_failure =
                isBadInput ? std::make_exception_ptr(InputError(failure)) : std::make_exception_ptr(Error(failure));
        });
        connect(&window.exporter(), &Exporter::failed, this,
                [this](const Note& failure) { m_failure = std::make_exception_ptr(Error(failure)); });
        connect(&window.shelf().reading(), &BackgroundJob::failed, this,
                [this](const Note& mistake) { m_failure = std::make_exception_ptr(InputError(mistake)); });
        connect(&window.exporter(), &Exporter::finished, this, [this] { m_hasSaved = true; });
    }

    void until(const std::function<bool()>& condition) const
    {
        while (true) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            m_stop.check();
            if (m_failure)
                std::rethrow_exception(m_failure);
            if (condition())
                return;
        }
    }

    void untilSaved()
    {
        until([this] { return std::exchange(m_hasSaved, false); });
    }

private:
    StopToken m_stop = catchInterrupts();
    std::exception_ptr m_failure;
    bool m_hasSaved = false;
};

void checkOutputs(const QString& file, const Arguments& arguments)
{
    for (const Option& option : pictureOptions()) {
        const std::string& name = option.name;
        if (!arguments.has(name))
            continue;
        const std::string path = arguments.text(name);
        const std::string onlySuffix = std::map<std::string, std::string>{{"screenshot", ".png"},
                                                                          {"animation", ".gif"},
                                                                          {"page", ".html"},
                                                                          {"report", ".html"},
                                                                          {"playground", ".html"}}[name];
        if (onlySuffix.empty())
            checkFigurePath(path);
        else if (!asciiLower(path).ends_with(onlySuffix))
            throw InputError("usage", fmt::format("--{} needs a name that ends in {}", name, onlySuffix));
        refuseToOverwrite(file.toStdString(), path);
        const OutputFile writable(path);
    }
}

void openInput(Document& document, const QString& file, const Arguments& arguments)
{
    const std::string path = file.toStdString();
    if (file.isEmpty()) {
        document.openExample(examples()[0].name);
    } else if (isLessonFile(path) || isRunFile(path)) {
        document.openDirectly(file, {});
    } else { // Here, so that a problem ends the program instead of opening a dialog.
        const ReadOptions reading = readOptionsOf(arguments);
        const auto table = std::make_shared<const Table>(readTable({path}, reading));
        requireClearLabel(*table);
        document.openTable({.source = TableFile{path}, .options = reading, .table = table});
    }
}

void finishRun(RunController& controller, const Waiter& wait)
{
    controller.session().send([](Workbench& bench) {
        bench.setSpeed(1e6);
        if (!bench.run().isFinished() || bench.run().needsConcluding())
            bench.play();
    });
    ProgressLine progress;
    wait.until([&] {
        const Frame& frame = controller.frame();
        const int step = frame.history->last()->step;
        progress.show(static_cast<double>(step) / std::max(1, frame.finalStep), fmt::format("Step {}", step));
        return controller.isAtRest();
    });
}

} // namespace

std::optional<int> chosenLesson(const Arguments& arguments)
{
    const std::optional<int> number = arguments.number("lesson", 1, static_cast<int>(builtInLessons().size()));
    return number ? std::optional(*number - 1) : std::nullopt;
}

OptionList pictureOptions()
{
    return {{"screenshot", "Run to the end, save a picture of the whole window, and exit.", "OUT.png"},
            {"figure", "Likewise, of the stage at the best step: .png, .svg or .pdf.", "OUT"},
            {"strip", "Likewise, of steps 0, 100, 200 and 400 side by side.", "OUT"},
            {"animation", "Likewise, of the whole run.", "OUT.gif"},
            {"page", "Likewise, a web page that replays the run or the lesson.", "OUT.html"},
            {"report", "Likewise, a page with the findings, the slices and the scores.", "OUT.html"},
            {"playground", "Write a web page in which anyone can distil, and exit.", "OUT.html"}};
}

void makePictures(MainWindow& window, const QString& file, const Arguments& arguments)
{
    checkOutputs(file, arguments);
    RunController& controller = window.controller();
    const LessonPlayer& player = window.lessonPlayer();
    Waiter wait(window);
    if (arguments.has("playground")) {
        window.exporter().savePlayground(QString::fromStdString(arguments.text("playground")));
        wait.untilSaved();
    }
    if (std::ranges::none_of(pictureOptions(), [&](const Option& option) {
            return option.name != "playground" && arguments.has(option.name);
        }))
        return;

    openInput(window.document(), file, arguments);
    if (const std::optional<int> lesson = chosenLesson(arguments))
        window.showLesson(*lesson);
    wait.until([&] { return controller.frame().info != nullptr; });
    printNotes(controller.frame().info->notes);
    if (arguments.has("lesson") || isLessonFile(file.toStdString())) {
        wait.until([&] { return controller.isAtRest() && player.card() != nullptr && player.isAtRest(); });
        printNotes(player.lesson()->notes);
    } else {
        finishRun(controller, wait);
    }

    const auto pathFor = [&](const char* option) { return QString::fromStdString(arguments.text(option)); };
    if (arguments.has("screenshot")) {
        const Stopwatch gliding;
        wait.until([&] { return gliding.seconds() > 0.3; });
        savePng(window.grab().toImage(), arguments.text("screenshot"));
    }
    if (arguments.has("report")) {
        window.exporter().saveReport(pathFor("report"));
        wait.untilSaved();
    }
    if (arguments.has("figure")) {
        window.exporter().saveStage(pathFor("figure"), {800, 640});
        wait.untilSaved();
    }
    if (arguments.has("strip")) {
        window.exporter().saveStrip(pathFor("strip"));
        wait.untilSaved();
    }
    if (arguments.has("animation")) {
        window.exporter().saveAnimation(pathFor("animation"));
        wait.untilSaved();
    }
    if (arguments.has("page")) {
        const PageRows rows = arguments.has("no-rows") ? PageRows::LeftOut
                              : arguments.has("real-rows")
                                  ? PageRows::Included
                                  : usualRowsOf(*window.exporter().pageSubject(), *controller.frame().info);
        window.exporter().savePage(pathFor("page"), rows);
        wait.untilSaved();
        remarks() << realRowsSentence(*window.exporter().pageSubject(), *controller.frame().info, rows)
                  << (rows == PageRows::Included ? " --no-rows leaves them out.\n" : " --real-rows puts them in.\n");
    }
}

} // namespace icd::cli
