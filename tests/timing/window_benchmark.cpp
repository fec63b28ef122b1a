// icd-window-benchmark launch|frames|drag|stalls|million|memory|share [WEIGHTS]|findings TABLE REPORT:
// measures the real window, on the real display.

#include "core/base/metrics/statistics.h"
#include "core/nn/tensors/allocation.h"
#include "tests/widgets/driver.h"

#include <fstream>
#include <iostream>
#include <unistd.h>

namespace {

using namespace icd;
using test::Driver;

/// Times each event of the window's thread, and notes when one widget is painted.
class TimedApplication : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override
    {
        if (QThread::currentThread() != thread())
            return QApplication::notify(receiver, event);
        const bool paintsWatched = receiver == watched && event->type() == QEvent::Paint;
        const Stopwatch watch;
        const bool handled = QApplication::notify(receiver, event);
        longestEvent = std::max(longestEvent, watch.seconds());
        if (paintsWatched)
            onPaint();
        return handled;
    }

    const QObject* watched = nullptr;
    std::function<void()> onPaint;
    double longestEvent = 0; ///< In seconds.
};

/// Unlike Qt Test's waits, this never sleeps past an event.
void spinUntil(const std::function<bool()>& condition)
{
    while (!condition())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

double megabytesOf(const std::string& field)
{
    std::ifstream status("/proc/self/status");
    double kilobytes = 0;
    for (std::string word; status >> word;) {
        if (word == field)
            status >> kilobytes;
    }
    return kilobytes / 1000;
}

void playToTheEnd(Driver& user)
{
    user.click("Play or pause");
    spinUntil([&] { return user.frame().playing; });
    spinUntil([&] { return !user.frame().playing; });
}

/// From the kernel's record of when it started this process, so that loading the libraries counts.
double secondsSinceLaunch()
{
    std::ifstream status("/proc/self/stat");
    std::string field;
    for (int index = 0; index < 22; ++index)
        status >> field;
    double uptime = 0;
    std::ifstream("/proc/uptime") >> uptime;
    return uptime - std::stod(field) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

/// Starts as icd-explorer does, and waits until the stage has been painted with its points and a map.
void measureLaunch(TimedApplication& application)
{
    MainWindow window("auto", 0);
    const auto* stage = dynamic_cast<const StagePlot*>(window.findChild<QWidget*>("Stage"));
    bool isDrawn = false;
    application.watched = stage;
    application.onPaint = [&] { isDrawn = stage->scene().pane.map != nullptr; };
    window.show();
    window.document().openExample(examples()[0].name);
    spinUntil([&] { return isDrawn; });
    application.watched = nullptr;
    std::cout << "first frame after " << secondsSinceLaunch() << " s\n";
}

void measureFrames(TimedApplication& application, std::string_view example, int rows)
{
    Driver user(example, {}, {.rows = rows}, 0);
    int frames = 0;
    std::vector<double> queries; // Of each new map.
    std::shared_ptr<const DecisionMap> lastMap;
    application.watched = &user.stage();
    application.onPaint = [&] {
        ++frames;
        if (std::exchange(lastMap, user.stage().scene().pane.map) != user.stage().scene().pane.map)
            queries.push_back(lastMap->queries);
    };
    application.longestEvent = 0;
    const Stopwatch watch;
    playToTheEnd(user);
    application.watched = nullptr;
    std::cout << frames / watch.seconds() << " frames and " << static_cast<double>(queries.size()) / watch.seconds()
              << " new maps (median " << median(queries) << " queries) a second over " << watch.seconds()
              << " s; longest event " << 1000 * application.longestEvent << " ms; peak " << megabytesOf("VmHWM:")
              << " MB\n";
}

/// From each move of the mouse until a map of those very points has been painted.
void measureDrag(TimedApplication& application)
{
    Driver user("double-moons", {}, {}, 0);
    bool isRedrawn = false;
    application.watched = &user.stage();
    application.onPaint = [&] {
        const Pane& pane = user.frame().main;
        isRedrawn = user.stage().scene().pane.map == pane.map && pane.mapped == pane.snapshot.get() &&
                    user.points() == user.controller().snapshot()->context;
    };
    const QPoint start = user.pixelOf(0);
    QTest::mousePress(&user.stage(), Qt::LeftButton, {}, start);
    std::vector<double> delays;
    for (int move = 1; move <= 100; ++move) {
        const Stopwatch rest;
        spinUntil([&] { return rest.seconds() > 0.002 * (move % 20); });
        isRedrawn = false;
        const Stopwatch watch;
        Driver::moveMouse(user.stage(), start + QPoint(4 + 2 * move, move), Qt::LeftButton);
        spinUntil([&] { return isRedrawn; });
        delays.push_back(1000 * watch.seconds());
    }
    application.watched = nullptr;
    std::ranges::sort(delays);
    std::cout << "drag to boundary: median " << delays[50] << " ms, 95th percentile " << delays[94] << " ms, worst "
              << delays[99] << " ms\n";
}

void measureStalls(TimedApplication& application)
{
    Driver user("orchard", {.points = 1000, .steps = 80}, {.rows = 10'000}, 0);
    user.controller().select(3);
    user.rest();
    application.longestEvent = 0;
    playToTheEnd(user);
    std::cout << "longest event of the window's thread: " << 1000 * application.longestEvent << " ms\n";
}

void measureMemory()
{
    Driver user("double-moons", {.steps = 20'000, .batch = 16, .patience = 0}, {}, 0);
    user.choose("Speed", 4);
    user.click("Play or pause");
    for (int step = 2000; step <= 20'000; step += 2000) {
        spinUntil([&] { return user.frame().history->last()->step >= step; });
        std::cout << "step " << step << ": " << megabytesOf("VmRSS:") << " MB\n" << std::flush;
    }
}

/// The share of the worker's time that does not go into steps, most of which is the map's.
void measureShare(const std::string& weights)
{
    Driver user("double-moons", {.steps = 120}, {}, 0);
    user.window().document().chooseModel(weights);
    user.rest();
    const Stopwatch watch;
    playToTheEnd(user);
    std::cout << "not stepping for " << 1 - user.frame().seconds / watch.seconds() << " of " << watch.seconds()
              << " s\n";
}

/// From the drop of a table to its findings and its report, and then through every view.
void measureFindings(TimedApplication& application, const std::vector<std::string>& words)
{
    Driver user("moons", {}, {}, 0);
    user.window().resize(1366, 768);
    user.rest();
    const auto report = [&](const std::string& stage, const std::function<void()>& action) {
        application.longestEvent = 0;
        const Stopwatch watch;
        action();
        std::cout << fmt::format("{}: {:.2f} s, longest event {:.0f} ms\n", stage, watch.seconds(),
                                 1000 * application.longestEvent);
    };
    report("findings", [&] {
        user.drop(words.at(0));
        spinUntil([&] {
            return user.frame().phase == Phase::Finished && user.frame().findingsAreFresh &&
                   user.find<QWidget>("Effect 1").isVisible();
        });
    });
    user.rest();
    report("report", [&] {
        user.window().exporter().saveReport(QString::fromStdString(words.at(1)));
        spinUntil([&] { return user.message().starts_with("Saved"); });
    });
    for (const bool isSelected : {false, true}) {
        user.controller().selectRows(isSelected ? user.frame().findings->ranked[0].binning.rowsIn(0)
                                                : std::vector<int>());
        for (int view = 0; view < 6; ++view)
            report(fmt::format("view {}{}", (view + 1) % 6 + 1, isSelected ? " with a selection" : ""),
                   [&] { user.press(Qt::Key_V); });
    }
    report("21 explanations", [&] {
        for (int row = 0; row < 21; ++row) {
            user.controller().selectRows({row});
            spinUntil([&] { return user.frame().explanation && user.frame().explanation->row == row; });
        }
    });
}

} // namespace

int main(int argc, char** argv)
{
    icd::tuneAllocation();
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.path().toUtf8());
    TimedApplication application(argc, argv);
    QApplication::setOrganizationName("icd-benchmark");
    const std::map<std::string, std::function<void()>> benchmarks{
        {"launch", [&] { measureLaunch(application); }},
        {"frames", [&] { measureFrames(application, "double-moons", 2000); }},
        {"curve", [&] { measureFrames(application, "sine", 2000); }},
        {"million", [&] { measureFrames(application, "double-moons", 1'000'000); }},
        {"drag", [&] { measureDrag(application); }},
        {"stalls", [&] { measureStalls(application); }},
        {"findings", [&] { measureFindings(application, {argv + 2, argv + argc}); }},
        {"memory", measureMemory},
        {"share", [&] { measureShare(argc > 2 ? argv[2] : automaticModel); }}};
    try {
        benchmarks.at(argc > 1 ? argv[1] : "")();
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "Name one of launch, frames, million, drag, stalls, memory, share or findings. " << error.what()
                  << '\n';
        return 2;
    }
}
