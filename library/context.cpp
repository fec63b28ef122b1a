#include "icd/context.h"

#include "core/export/export.h"
#include "core/export/paths.h"
#include "core/platform/files.h"
#include "core/reading/formats.h"
#include "core/tensors/allocation.h"
#include "library/boundary.h"
#include "library/conversions.h"

namespace icd {
namespace {

using OpenSource = std::function<std::unique_ptr<Source>(const Dialect&)>;

template <typename Work>
auto asPublic(const Work& work)
{
    try {
        return work();
    } catch (const Error& error) {
        throw v2::Failure(publicNote(error.note()), dynamic_cast<const InputError*>(&error) != nullptr);
    } catch (const v2::Failure&) {
        throw;
    } catch (const std::exception& error) {
        throw v2::Failure(publicNote(noteOf(error)), false);
    }
}

} // namespace

class RunStep final : public v2::Step {
public:
    explicit RunStep(Run& run) : m_run(run) {}

    int number() const override { return m_run.history().last()->step; }
    double shareDone() const override { return m_run.shareDone(); }
    v2::Columns points() const override
    {
        return publicColumns(m_run.history().last()->context, m_run.data()->encoding);
    }

    void setPoints(const v2::Columns& points) override
    {
        asPublic([&] {
            const Snapshot before = *m_run.history().last();
            LabelledRows edited =
                QueryReader(m_run.data()->encoding).points(sourceOf(points, "the points")->readAll({}, {}, anyRows));
            edited.tuning = before.context.tuning;
            // A learned label stays only with a point that is still in its place and class.
            if (Matrix& shifts = edited.tuning.labelShifts; shifts.size() > 0) {
                shifts.conservativeResizeLike(Matrix::Zero(edited.size(), edited.classes));
                for (int point = 0; point < std::min(edited.size(), before.context.size()); ++point)
                    shifts.row(point) *=
                        edited.size() >= before.context.size() && edited.labels[point] == before.context.labels[point]
                            ? 1
                            : 0;
            }
            m_run.edit(before.step, edited, std::vector<bool>(edited.size()));
        });
    }

private:
    Run& m_run;
};

struct v2::Context::State {
    LoadedContext loaded;
    Machine machine;
    Assessment assessment = {};
    std::string sourcePath = {};
    Predictor predictor{loaded.context};

    static Context fit(const OpenSource& open, const Options& options)
    {
        const auto compute = [&](Device device) {
            RunOptions wishes{options.points,   options.steps,
                              options.batch,    options.patience,
                              options.rate,     checkedSeed(options.seed),
                              options.minutes,  Recipe::named(options.recipe),
                              options.realistic};
            wishes.recipe.realCells = wishes.recipe.realCells && !options.free;
            wishes.rule = {options.group, options.order};
            if (options.split)
                wishes.split = {options.split->training, options.split->validation, options.split->test};
            const ReadOptions reading = readOptionsOf(options.reading);
            const auto table = std::make_shared<const Table>(
                interpret(open(reading.dialect)->readAll({}, {}, anyRows), reading.columns));
            Run run(table, openModel(modelFor(options.model, *table), device), wishes);
            const auto follow = [&](Run& each) {
                RunStep step(each);
                each.proceed([&] { return !options.progress || options.progress(step); }, {},
                             options.progress != nullptr);
                return each.isFinished();
            };
            const bool goesOn = follow(run) && options.allRows;
            Export made = makeExport(run, run.distiller().best());
            Encoding encoding = run.data()->encoding;
            if (std::optional<Run> whole = goesOn ? std::optional(run.onAllRows()) : std::nullopt;
                whole && follow(*whole)) {
                made = makeAllRowsExport(*whole, made);
                encoding = whole->data()->encoding;
            }
            return State{{{encoding, made.written, run.model()}, allNotes(run, made), {made.csv, made.sideFile}},
                         options.machine,
                         static_cast<const Assessment&>(made),
                         table->path};
        };
        return Context(std::make_shared<const State>(
            asPublic([&] { return computeApart(options.machine.threads, options.machine.device, compute); })));
    }

    Predictions predict(const OpenSource& open, const Reading& wishes) const
    {
        const auto compute = [&](Device) {
            const ReadOptions reading = readOptionsOf(wishes);
            const std::unique_ptr<Source> queries = open(reading.dialect);
            QueryReader reader(loaded.context.encoding, reading.columns);
            reader.watchForDrift(loaded.context.points.features);
            Predictions answers;
            for (Sheet batch; (batch = queries->readBatch(Predictor::rowsPerBatch)).rows > 0;) {
                const Matrix probabilities = predictor.probabilities(reader.features(batch));
                std::ranges::copy(loaded.context.decision.classesFor(probabilities),
                                  std::back_inserter(answers.classes));
                std::copy_n(probabilities.data(), probabilities.size(), std::back_inserter(answers.probabilities));
            }
            Notes notes = queries->notes();
            append(notes, reader.notes());
            answers.notes = publicNotes(notes);
            return answers;
        };
        return asPublic([&] { return computeApart(machine.threads, machine.device, compute); });
    }

    static std::optional<TestScores> measured(const Scores& scores)
    {
        return std::isnan(scores.accuracy) ? std::nullopt
                                           : std::optional(TestScores{scores.auc, scores.f1, scores.accuracy});
    }
};

v2::Context v2::Context::fit(const Columns& table, const Options& options)
{
    return State::fit([&](const Dialect&) { return sourceOf(table, "the table"); }, options);
}

v2::Context v2::Context::fitFile(const std::string& path, const Options& options)
{
    return State::fit([&](const Dialect& dialect) { return openSource({path}, dialect); }, options);
}

v2::Context v2::Context::load(const std::string& path, const Machine& machine)
{
    const auto compute = [&](Device device) {
        LoadedContext loaded = loadExport(path, automaticModel, device);
        append(loaded.notes, loaded.context.model.notes());
        return State{std::move(loaded), machine};
    };
    return Context(std::make_shared<const State>(
        asPublic([&] { return computeApart(machine.threads, machine.device, compute); })));
}

void v2::Context::save(const std::string& path) const
{
    asPublic([&] {
        checkExportPath(path, {m_state->sourcePath});
        writeExport(m_state->loaded.files, path);
    });
}

v2::Predictions v2::Context::predict(const Columns& queries, const Reading& reading) const
{
    return m_state->predict([&](const Dialect&) { return sourceOf(queries, "the queries"); }, reading);
}

v2::Predictions v2::Context::predictFile(const std::string& path, const Reading& reading) const
{
    return m_state->predict([&](const Dialect& dialect) { return openSource({path}, dialect); }, reading);
}

v2::Columns v2::Context::points() const
{
    return publicColumns(m_state->loaded.context.points, m_state->loaded.context.encoding);
}

const std::vector<std::string>& v2::Context::classes() const
{
    return m_state->loaded.context.encoding.classes;
}

const std::string& v2::Context::model() const
{
    return m_state->loaded.context.model.name;
}

std::vector<v2::Note> v2::Context::notes() const
{
    return publicNotes(m_state->loaded.notes);
}

std::optional<TestScores> v2::Context::scores() const
{
    return State::measured(m_state->assessment.distilled);
}

std::optional<TestScores> v2::Context::randomScores() const
{
    return State::measured(m_state->assessment.random);
}

void v2::tuneAllocator()
{
    tuneAllocation();
}

} // namespace icd
