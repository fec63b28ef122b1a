// icd._engine, which is private to the package. icd/_engine.pyi has its types.

#include "core/data/interpreting/words.h"
#include "core/data/writing/export_paths.h"
#include "core/pipeline/saving/run_file.h"
#include "library/boundary.h"
#include "library/fitted.h"
#include "python/binding/columns.h"
#include "python/binding/network.h"

#include "core/base/platform/files.h"
#include "core/distill/groups/groups.h"
#include "core/findings/report.h"
#include "core/pipeline/explain/explanation.h"
#include "core/pipeline/onnx/onnx_model.h"
#include "core/pipeline/sql/sql_query.h"
#include "core/serving/predict/query_batches.h"
#include <pybind11/stl.h>

namespace icd::python {
namespace {

/// So few are predicted on the caller's thread, since starting another, and its team, would take longer.
constexpr std::int64_t mostQuickRows = 16;

/// An estimator's state. Only one that was fitted to a table in this process has a run.
struct Estimated : Fitted {
    std::optional<SavedRun> run = {};
};

/// Runs `compute(device, stop)` on a thread of its own, without the GIL. Meanwhile it calls `tick`, and lets Python's
/// signal handlers run. If either throws, as Ctrl-C's does, it stops the work and waits for that.
template <typename Compute>
auto interruptibly(const std::string& device, const Compute& compute, const std::function<void()>& tick = [] {})
{
    std::atomic<bool> isStopped = false;
    const py::gil_scoped_release released;
    auto result = std::async(std::launch::async, [&] {
        prepareComputeThread(std::nullopt); // As torch.set_num_threads has it.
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
                                                      {Setting::NoCopies, "no_copies"},
                                                      {Setting::HoldOut, "all_rows=False"},
                                                      {Setting::MinGroup, "min_group=1"},
                                                      {Setting::Group, "groups"},
                                                      {Setting::Order, "order"},
                                                      {Setting::RandomSplit, "random_split=True"},
                                                      {Setting::Weight, "sample_weight"},
                                                      {Setting::Teacher, "teacher"},
                                                      {Setting::Answers, "teacher"},

                                                      {Setting::Dates, "a datetime dtype"},
                                                      {Setting::Decimal, "a numeric dtype"},
                                                      {Setting::Strict, "a filter on warnings"}};
    if (choice.setting == Setting::Download)
        return asFlag(choice);
    return names.contains(choice.setting) ? names.at(choice.setting) : "the command line's " + asFlag(choice);
}

/// Without the settings that would overrule a guess, since there a frame's dtypes decide.
std::vector<std::string> notesOf(const Estimated& fitted)
{
    Notes notes = fitted.notes();
    for (Note& note : notes)
        note.remedy = note.remedy.advice.empty() ? Remedy() : note.remedy;
    return sentences(notes, asParameter);
}

/// What a caller must know to read the scores.
std::vector<std::string> warningsOf(const Estimated& fitted)
{
    std::vector<std::string> texts;
    if (fitted.assessment.withoutLeaks)
        texts.push_back(fitted.assessment.verdictText());
    for (const Note& note : fitted.notes()) {
        if (note.code == "teacher-saw-test-rows" || note.code.starts_with("split-by-") ||
            note.code.starts_with("looks-") || note.code == "classes-veiled")
            texts.push_back(note.cause + ".");
    }
    return texts;
}

Request frameRequest(const std::string& json)
{
    Request request = requestFrom(parseJson(json));
    request.split.keepsRareClasses = true;
    // In a frame, different texts are different categories, and only NaN is missing. An export has its own spellings.
    ColumnChoices& columns = request.reading.columns;
    columns.keepSpellings = true;
    if (request.parents.empty())
        columns.notMissing.insert(columns.notMissing.end(), missingMarkers().begin(), missingMarkers().end());
    std::erase(columns.notMissing, "");
    return request;
}

/// With no columns it merges.
Estimated fit(const py::list& columns, const std::string& json, const std::string& wish, const py::object& bridge,
              const py::object& teacher, const py::function& progress)
{
    const Frame table(columns);
    const Supplied supplied{table.opener(), modelAsking(bridge), teacherAsking(teacher)};
    Request request = frameRequest(json);
    request.source = table.isEmpty() ? "" : "X";
    request.model = supplied.model ? supplied.model->name : request.model;
    std::atomic<double> share = 0;
    const auto noteShare = [&](const Run& run) {
        share = run.shareDone();
        return true;
    };
    const auto compute = [&](Device device, const StopToken& stop) {
        const Monitor monitor{
            .stop = stop, .afterStep = noteShare, .seesEveryStep = !table.isEmpty() && device.isCpu()};
        Run run = startRun(request, device, monitor, supplied);
        return Estimated{Fitted::of(run, monitor, wish), table.isEmpty() ? std::nullopt : std::optional(run.saved())};
    };
    return interruptibly(wish, compute, [&] { progress(share.load()); });
}

Estimated openExport(const std::function<FittedContext()>& read, const std::string& device, const py::object& bridge)
{
    const std::optional<NamedModel> model = modelAsking(bridge);
    return {interruptibly(device, [&](Device chosen, const StopToken&) { return Fitted::of(read(), chosen, model); })};
}

py::tuple predict(const Estimated& fitted, const py::list& columns, std::int64_t rows, double interval)
{
    const Frame queries(columns);
    const auto answer = [&](Device /*the model knows its own*/, const StopToken& stop) {
        return fitted.predict(queries.opener(), {}, interval, stop, asParameter);
    };
    const auto atOnce = [&] {
        const py::gil_scoped_release released;
        return answer(Device::cpu(), {});
    };
    const bool isQuick = rows <= mostQuickRows && !fitted.predictor.model().model.info().isForeign();
    const v2::Predictions answers = isQuick ? atOnce() : interruptibly("cpu", answer);
    py::list notes;
    for (const v2::Note& note : answers.notes)
        notes.append(py::make_tuple(note.code, note.text));
    const py::tuple found =
        fitted.context().encoding.isRegression()
            ? py::tuple(py::make_tuple(bytesOf(answers.values), bytesOf(answers.lower), bytesOf(answers.upper)))
            : py::tuple(py::make_tuple(bytesOf(answers.classes), bytesOf(answers.probabilities)));
    return py::make_tuple(found, notes);
}

/// The explained columns, the predicted and the explained class of each row, and [rows, 2 + columns]: the answer, the
/// baseline and the effects.
py::tuple explain(const Estimated& fitted, const py::list& columns)
{
    const Frame frame(columns);
    const Explainer explainer(fitted.predictor);
    const FittedContext& context = fitted.context();
    const FeatureEncoding label = context.encoding.predictedLabel(); // It leaves a probability as it is.
    std::vector<int> classes;
    std::vector<double> numbers;
    interruptibly("cpu", [&](Device, const StopToken& stop) {
        for (QueryBatches queries(frame.opener()({}), context, {}); queries.next();) {
            for (const auto row : queries.features().rowwise()) {
                const RowEffects found = explainer.effectsOf(row, stop);
                classes.insert(classes.end(), {found.predicted, found.effectsOn});
                numbers.insert(numbers.end(), {label.decode(found.answers.outputs()(0, found.effectsOn)),
                                               label.decode(found.baseValue)});
                numbers.insert(numbers.end(), found.effects.begin(), found.effects.end());
            }
        }
    });
    return py::make_tuple(explainer.columns(), bytesOf(classes), bytesOf(numbers));
}

/// Among the training rows, or else the points.
std::map<std::string, float> importances(const Estimated& fitted)
{
    const Explainer explainer(fitted.predictor);
    const LabelledRows& rows = fitted.run ? fitted.run->data->training : fitted.context().points;
    const Matrix shares = interruptibly("cpu", [&](Device, const StopToken& stop) {
        return explainer.byColumn(importanceOf(fitted.predictor.prepared(), rows, stop).matrix().transpose());
    });
    std::map<std::string, float> named;
    for (int column = 0; column < shares.cols(); ++column)
        named[explainer.columns()[column]] = shares(column);
    return named;
}

SavedRun runOf(const Estimated& fitted)
{
    if (!fitted.run)
        throw InputError("no-run", "Only an estimator that was fitted in this process has a run or a report",
                         "save it as a .csv");
    SavedRun run = *fitted.run;
    run.decision = fitted.context().decision;
    return run;
}

std::string report(const Estimated& fitted)
{
    return interruptibly("cpu", [&](Device, const StopToken& stop) {
        const Run run(runOf(fitted), fitted.predictor.model());
        return reportOf(run, findingsOf(run, std::make_shared<const Snapshot>(run.best()), stop), {}, stop);
    });
}

void save(const Estimated& fitted, const std::string& path, const std::vector<std::string>& kept)
{
    const std::string suffix = asciiLower(std::filesystem::path(path).extension().string());
    if (!kept.empty() && suffix != ".sql")
        throw InputError("usage", "keep is for SQL, whose rows have no order", "leave it out");
    const std::string page = suffix == ".html" ? report(fitted) : "";
    interruptibly("cpu", [&](Device, const StopToken& stop) {
        if (suffix == ".html")
            writeFile(path, page);
        else if (suffix == ".icdrun")
            saveRun(runOf(fitted), path);
        else if (suffix == ".sql")
            writeFile(path, sqlQueryOf(fitted.predictor, kept));
        else if (suffix == ".onnx")
            writeFile(path, onnxModelOf(Predictor::open(fitted.context(), automaticModel, Device::cpu(), stop)));
        else if (std::set<std::string>{"", ".csv", ".gz", ".parquet", ".txt", ".xlsx"}.contains(suffix))
            fitted.save(path);
        else
            throw InputError("usage", fmt::format("There is no format {} to save in", inQuotes(suffix)),
                             "end the name in .csv, .csv.gz, .xlsx, .onnx, .sql, .html or .icdrun, or use pickle");
    });
}

py::handle tooFewRows; // The module owns this subclass of ValueError.

void translate(std::exception_ptr failure) // NOLINT(performance-unnecessary-value-param): pybind11 sets the type.
{
    try {
        std::rethrow_exception(std::move(failure));
    } catch (const Error& error) {
        const std::string& code = error.note().code;
        const bool lacksGroups = (code == "no-features" || code == "label-nearly-constant") &&
                                 error.note().remedy.choices == std::vector<Choice>{{Setting::MinGroup, "1"}};
        PyObject* kind = code == "cannot-open" || code == "cannot-write"      ? PyExc_OSError
                         : lacksGroups                                        ? tooFewRows.ptr()
                         : dynamic_cast<const InputError*>(&error) != nullptr ? PyExc_ValueError
                                                                              : PyExc_RuntimeError;
        PyErr_SetString(kind, sentence(error.note(), asParameter).c_str());
    }
}

void define(py::module_& module)
{
    tooFewRows = py::exception<InputError>(module, "TooFewRows", PyExc_ValueError);
    py::register_local_exception_translator(translate);
    py::class_<Estimated>(module, "Fitted")
        .def("predict", predict)
        .def("save", save)
        .def("explain", explain)
        .def("importances", importances)
        .def("report", report)
        .def("has_run", [](const Estimated& own) { return own.run.has_value(); })
        .def("summaries", [](const Estimated& own) { return jsonText(toJson(own.summaries, own.context().encoding)); })
        .def("points", [](const Estimated& own) { return listOf(own.points()); })
        .def("notes", notesOf)
        .def("warnings", warningsOf)
        .def("files", [](const Estimated& own) {
            return py::make_tuple(py::bytes(own.context().files.csv), py::bytes(own.context().files.sideFile));
        });
    module.def("fit", fit);
    module.def("load", [](const std::string& path, const std::string& device, const py::object& bridge) {
        requireExport(path);
        return openExport([&] { return readExport(path); }, device, bridge);
    });
    module.def("restore", [](const std::string& table, const std::string& sideFile, const std::string& device,
                             const py::object& bridge) {
        return openExport([&] { return parseExport({table, sideFile}, "the pickle"); }, device, bridge);
    });
}

} // namespace
} // namespace icd::python

PYBIND11_MODULE(_engine, module) // NOLINT: the macro's own code.
{
    icd::python::define(module);
}
