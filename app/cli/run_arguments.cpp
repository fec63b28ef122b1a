#include "app/cli/run_arguments.h"

#include "core/data/reading/formats.h"

namespace icd::cli {

RunOptions runOptionsOf(const Arguments& arguments)
{
    RunOptions options{arguments.number("points", 2, maxContextRows),
                       arguments.number("steps", 0, maxSteps),
                       arguments.number("batch", 1, 100'000),
                       arguments.number("patience", 0, maxSteps),
                       arguments.number("rate", 1e-9, 1e38),
                       seedOf(arguments),
                       arguments.number("minutes", 0.0, maxMinutes),
                       recipeOf(arguments),
                       arguments.has("realistic")};
    options.recipe.realCells = options.recipe.realCells && !arguments.has("free");
    options.recipe.portable = arguments.has("portable");
    options.rule = {arguments.text("group"), arguments.text("order")};
    return options;
}

RunStarter::RunStarter(const Arguments& arguments, Device device)
    : m_options(runOptionsOf(arguments)), m_reading(readOptionsOf(arguments)), m_device(device)
{
    if (const std::string wish = arguments.text("model", automaticModel); wish != automaticModel)
        m_model = openModel(wish, device);
    if (arguments.has("test"))
        m_options.rule.takeTestRows(readSheet({arguments.text("test")}, m_reading.dialect), m_reading.columns);
}

Run RunStarter::start(const std::string& path, const StopToken& stop, std::optional<bool> guardsAgainstLeaks) const
{
    RunOptions options = m_options;
    options.recipe.guardsAgainstLeaks = guardsAgainstLeaks.value_or(options.recipe.guardsAgainstLeaks);
    std::optional<ProgressLine> progress("Reading");
    const auto table =
        std::make_shared<const Table>(readTable({path}, m_reading, progress->reporter(), progress->ticking(stop)));
    progress.emplace("Choosing and scoring the first points");
    return {table, m_model ? *m_model : openModel(modelFor(automaticModel, *table), m_device), options,
            progress->ticking(stop)};
}

Run RunStarter::update(const std::string& earlier, const std::string& path, const StopToken& stop) const
{
    const Parents parents({earlier});
    std::optional<ProgressLine> progress("Reading");
    const Sheet fresh =
        openSource({path}, m_reading.dialect)->readAll(progress->reporter(), progress->ticking(stop), anyRows);
    progress.emplace("Asking the earlier export");
    return parents.startRun(&fresh, m_reading.columns, m_model, m_options, m_device, progress->ticking(stop));
}

Run RunStarter::merge(const std::vector<std::string>& exports, const StopToken& stop) const
{
    return Parents(exports).startRun(nullptr, {}, m_model, m_options, m_device,
                                     ProgressLine("Asking the exports").ticking(stop));
}

std::string RunStarter::weightsFor(const std::string& suited) const
{
    return (m_model ? *m_model : openModel(suited, m_device)).sha256;
}

void prepareWithProgress(Run& run, const StopToken& stop)
{
    run.prepare(
        ProgressLine(run.settings().choosesPoints ? "Fitting the teacher and choosing the size" : "Fitting the teacher")
            .ticking(stop));
}

void finishWithProgress(Run& run, const StopToken& stop, bool watched, const std::function<void()>& afterStep)
{
    prepareWithProgress(run, stop);
    const Schedule& schedule = run.distiller().schedule();
    ProgressLine progress(fmt::format("Step {}", schedule.step + 1));
    const auto report = [&] {
        afterStep();
        const Scores best = run.distiller().best().validation.value_or(Scores());
        progress.show(run.shareDone(),
                      fmt::format("{}{}{}{}, {} {}", schedule.phase == Phase::Annealing ? "Settling, step " : "Step ",
                                  schedule.step, run.isAgainstTheClock() ? " of about " : " of ",
                                  schedule.step + run.stepsLeft(), best.primaryName(), numberText(best.primary(), 4)),
                      run.secondsLeft());
        return true;
    };
    run.proceed(report, progress.ticking(stop), watched);
}

} // namespace icd::cli
