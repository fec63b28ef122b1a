// icd-explorer: the window.

#include "app/common/computing.h"
#include "app/common/program.h"
#include "app/explorer/batch.h"
#include "core/base/platform/process.h"
#include "core/nn/tensors/allocation.h"

#include <QApplication>
#include <QLoggingCategory>
#include <QSettings>
#include <QTemporaryDir>
#include <clocale>
#include <iostream>

namespace {

using namespace icd;
using namespace icd::cli;

OptionList explorerOptions()
{
    const OptionList own{modelOption(),
                         {"points", "How many points, over all classes. Default: to suit the data.", "N"},
                         {"steps", "At most this many steps.", "N"},
                         recipeOption(),
                         seedOption(),
                         {"theme", "light or dark.", "NAME", {"light", "dark"}},
                         {"lesson", "Open that built-in lesson, on the table.", "N"},
                         {"real-rows", "Put your table's rows in the page."},
                         {"no-rows", "Leave even an example's rows out of the page."}};
    return own + pictureOptions() + computeOptions() + readingOptions();
}

/// Qt would abort without a display, so this is settled before it starts.
void choosePlatform(bool needsDisplay)
{
    const bool hasDisplay = QSysInfo::kernelType() != "linux" || !qEnvironmentVariableIsEmpty("DISPLAY") ||
                            !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
    if (hasDisplay || !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        return;
    if (needsDisplay)
        throw InputError("no-display", "There is no display to open the window on",
                         "use the icd command, or --screenshot OUT.png");
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QLoggingCategory::setFilterRules(
        "default.warning=false"); // That platform remarks on every window feature it lacks.
}

void explore(const Arguments& arguments, int& argc, char** argv)
{
    const QString file = arguments.operands().empty() ? QString() : QString::fromStdString(arguments.operands()[0]);
    const bool isBatch =
        std::ranges::any_of(pictureOptions(), [&](const Option& option) { return arguments.has(option.name); });
    for (const std::string option : {"no-rows", "real-rows"}) {
        if (arguments.has(option) && !arguments.has("page"))
            throw InputError("usage", "--" + option + " is only for a web page", "give --page OUT.html too");
    }
    const std::optional<int> lesson = chosenLesson(arguments);
    if (lesson && isLessonFile(file.toStdString()))
        throw InputError("usage", "The explorer opens one lesson at a time", "leave out --lesson");
    if (arguments.has("report") && (lesson || isLessonFile(file.toStdString())))
        throw InputError("usage", "A report is of a run, and a lesson has none", "use --page OUT.html");
    const Request request = requestOf(arguments);
    const std::optional<bool> dark = arguments.either("theme", "dark", true, false);
    const std::string device = arguments.text("device", "auto");
    if (device != "auto") // That one can take seconds, and cannot fail, so the worker does it.
        chooseDevice(device);

    choosePlatform(!isBatch);
    const QApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C"); // Qt has just switched to the user's.
    QApplication::setOrganizationName("icd-explorer");
    QApplication::setApplicationName("icd-explorer");
    QApplication::setDesktopFileName("icd-explorer");
    QApplication::setWindowIcon(QIcon(":/icon.svg"));
    std::optional<QTemporaryDir> noPreferences; // Pictures depend on the command line alone, and change nothing.
    if (isBatch) {
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, noPreferences.emplace().path());
    }

    MainWindow window(device, threadsOf(arguments));
    if (dark)
        window.setDarkTheme(*dark);
    window.document().overrule(arguments.has("model") ? std::optional(arguments.text("model")) : std::nullopt, request);
    window.show();
    if (isBatch) {
        makePictures(window, file, arguments);
        return;
    }
    if (file.isEmpty())
        window.document().openExample(examples()[0].name);
    else
        window.document().openDirectly(file, request.reading);
    if (lesson)
        window.showLesson(*lesson);
    window.document().offerRecovery();
    QApplication::exec();
}

} // namespace

int main(int argc, char** argv)
{
    if (askThreadsToWaitPassively()) // OpenMP has read its settings already.
        startAgain(argv);
    tuneAllocation();
    const Command explorer{"icd-explorer",
                           "Opens a table, a saved run or a lesson.",
                           {{"FILE", "What to open. Default: an example.", false}},
                           explorerOptions(),
                           [&](const Arguments& arguments) { explore(arguments, argc, argv); }};
    return runProgram(explorer, {}, {argv + 1, argv + argc});
}
