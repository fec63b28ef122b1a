// icd._engine, which is private to the package. icd/_engine.pyi has its types.

#include "core/data/interpreting/words.h"
#include "core/data/writing/export_paths.h"
#include "core/pipeline/saving/run_file.h"
#include "library/boundary.h"
#include "library/fitted.h"
#include "python/binding/columns.h"
#include "python/binding/network.h"

#include <pybind11/stl.h>

namespace icd::python {
namespace {

/// So few are predicted on the caller's thread, since starting another, and its team, would take longer.
constexpr std::int64_t mostQuickRows = 16;

/// Runs `compute(device, stop)` on a thread of its own, without the GIL. Meanwhile it calls `tick`, and lets Python's
/// signal handlers run. If either throws, as Ctrl-C's does, it stops the work and waits for that.
template <typename Compute>
auto interruptibly(const std::string& device, const Compute& compute, const std::function<void()>& tick = [] {})
{
    std::atomic<bool> isStopped = false;
    const py::gil_scoped_release released;
    auto result = std::async(std::launch::async, [&] {
        prepareComputeThread(0);
        return compute(chooseDevice(device), StopToken([&] { return isStopped.load(); }));
    });
    try {
        while (result.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
            const py::gil_scoped_acquire gil;
            if (PyErr_CheckSignals() != 0)
                throw py::error_already_set();
            tick();
        }
    } catch (...) {
        isStopped = true;
        result.wait();
        throw;
    }
    return result.get();
}

/// Only settings that the estimator has can be named.
std::string asParameter(const Choice& choice)
{
    static const std::map<Setting, std::string> names{{Setting::Categorical, "a categorical dtype"},
                                                      {Setting::Numeric, "a numeric dtype"},
                                                      {Setting::Ignore, "dropping columns"},
                                                      {Setting::Label, "y"},
                                                      {Setting::Bins, "pandas.qcut"},
                                                      {Setting::Task, "DistilledRegressor"},
                                                      {Setting::MinClassRows, "a filter on y"},
                                                      {Setting::Missing, "NaN"},
                                                      {Setting::NotMissing, "another spelling"},
                                                      {Setting::KeepSpellings, "another spelling"},
                                                      {Setting::Device, "device='cpu'"},
                                                      {Setting::Minutes, "minutes"},
                                                      {Setting::Steps, "steps"},
                                                      {Setting::Points, "points"},
                                                      {Setting::NoCopies, "no_copies"}};
    return names.contains(choice.setting) ? names.at(choice.setting) : "the command line's " + asFlag(choice);
}

/// Without the settings that would overrule a guess, since there a frame's dtypes decide.
std::vector<std::string> notesOf(const Fitted& fitted)
{
    Notes notes = fitted.loaded.notes;
    for (Note& note : notes)
        note.remedy = note.remedy.advice.empty() ? Remedy() : note.remedy;
    return sentences(notes, asParameter);
}

v2::Options optionsFrom(const py::dict& given)
{
    v2::Options options;
    const auto read = [&]<typename Value>(const char* key, Value& value) {
        try {
            value = given.contains(key) ? given[key].template cast<Value>() : value;
        } catch (const py::cast_error&) {
            throw py::value_error(
                fmt::format("The parameter {} cannot be {}.", key, std::string(py::repr(given[key]))));
        }
    };
    read("points", options.points);
    read("steps", options.steps);
    read("minutes", options.minutes);
    read("random_state", options.seed);
    read("recipe", options.recipe);
    read("realistic", options.realistic);
    read("portable", options.portable);
    read("no_copies", options.noCopies);
    read("all_rows", options.allRows);
    read("model", options.model);
    read("device", options.machine.device);
    read("exports", options.from);
    read("label", options.reading.label);
    read("task", options.reading.task);
    read("numeric", options.reading.numeric);
    read("not_missing", options.reading.notMissing);
    // In a frame, different texts are different categories, and only NaN is a missing value. An export has its own
    // missing values.
    options.reading.keepSpellings = true;
    if (options.from.empty())
        std::ranges::transform(missingMarkers(), std::back_inserter(options.reading.notMissing),
                               [](std::string_view marker) { return std::string(marker); });
    std::erase(options.reading.notMissing, "");
    return options;
}

/// With no columns it merges.
Fitted fit(const py::list& columns, const py::dict& given, const py::object& bridge, const py::function& progress)
{
    const v2::Columns table = columnsFrom(columns);
    const v2::Options options = optionsFrom(given);
    std::atomic<double> share = 0;
    FitExtras extras{.model = modelAsking(bridge),
                     .afterStep = [&](const Run& run) { share = run.shareDone(); },
                     .keepsRun = !table.empty(),
                     .keepsRareClasses = true};
    const auto compute = [&](Device device, const StopToken& stop) {
        extras.stop = stop;
        return Fitted::fit(
            table.empty() ? OpenSource() : [&](const Dialect&) { return sourceOf(table, "X"); }, options, device,
            extras);
    };
    return interruptibly(options.machine.device, compute, [&] { progress(share.load()); });
}

Fitted openExport(const std::function<ContextRows()>& read, const std::string& device, const py::object& bridge)
{
    const std::optional<NamedModel> model = modelAsking(bridge);
    return interruptibly(device, [&](Device chosen, const StopToken&) { return Fitted::of(read(), chosen, model); });
}

py::tuple predict(const Fitted& fitted, const py::list& columns, std::int64_t rows, double interval)
{
    const v2::Columns queries = columnsFrom(columns);
    const auto answer = [&](Device /*the model knows its own*/, const StopToken& stop) {
        return fitted.predict([&](const Dialect&) { return sourceOf(queries, "X"); }, {}, interval, stop);
    };
    const auto atOnce = [&] {
        const py::gil_scoped_release released;
        return answer(Device::cpu(), {});
    };
    const bool isQuick = rows <= mostQuickRows && !fitted.loaded.context.model.model.info().isForeign();
    const v2::Predictions answers = isQuick ? atOnce() : interruptibly("cpu", answer);
    py::list notes;
    for (const v2::Note& note : answers.notes)
        notes.append(py::make_tuple(note.code, note.text));
    const py::tuple found = fitted.loaded.context.encoding.label
                                ? py::tuple(py::make_tuple(answers.values, answers.lower, answers.upper))
                                : py::tuple(py::make_tuple(answers.classes, bytesOf(answers.probabilities.data(),
                                                                                    answers.probabilities.size())));
    return py::make_tuple(found, notes);
}

void save(const Fitted& fitted, const std::string& path)
{
    const py::gil_scoped_release released;
    if (!asciiLower(path).ends_with(".icdrun"))
        fitted.save(path);
    else if (fitted.run)
        saveRun(*fitted.run, path);
    else
        throw InputError("no-run", "Only an estimator that was fitted in this process has a run to save",
                         "save it as a .csv");
}

void translate(std::exception_ptr failure) // NOLINT(performance-unnecessary-value-param): pybind11 sets the type.
{
    try {
        std::rethrow_exception(std::move(failure));
    } catch (const Error& error) {
        const std::string& code = error.note().code;
        PyObject* kind = code == "cannot-open" || code == "cannot-write"      ? PyExc_OSError
                         : dynamic_cast<const InputError*>(&error) != nullptr ? PyExc_ValueError
                                                                              : PyExc_RuntimeError;
        PyErr_SetString(kind, sentence(error.note(), asParameter).c_str());
    }
}

void define(py::module_& module)
{
    py::register_local_exception_translator(translate);
    py::class_<Fitted>(module, "Fitted")
        .def("predict", predict)
        .def("save", save)
        .def("points",
             [](const Fitted& own) {
                 return listOf(publicColumns(own.loaded.context.points, own.loaded.context.encoding));
             })
        .def("notes", notesOf)
        .def("files", [](const Fitted& own) {
            return py::make_tuple(py::bytes(own.loaded.files.csv), py::bytes(own.loaded.files.sideFile));
        });
    module.def("fit", fit);
    module.def("load", [](const std::string& path, const std::string& device, const py::object& bridge) {
        requireExport(path);
        return openExport([&] { return readExportRows(path); }, device, bridge);
    });
    module.def("restore", [](const std::string& table, const std::string& sideFile, const std::string& device,
                             const py::object& bridge) {
        return openExport([&] { return exportRowsOf({table, sideFile}, "the pickle"); }, device, bridge);
    });
}

} // namespace
} // namespace icd::python

PYBIND11_MODULE(_engine, module) // NOLINT: the macro's own code.
{
    icd::python::define(module);
}
