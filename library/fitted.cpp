#include "library/fitted.h"

#include "core/data/interpreting/interpret.h"
#include "core/data/writing/export_paths.h"
#include "core/pipeline/update/parents.h"
#include "library/boundary.h"

namespace icd {
namespace {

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
            edited.parameters = before.context.parameters;
            // A learned label stays only with a point that is still in its place and class.
            if (Matrix& shifts = edited.parameters.labelShifts; shifts.size() > 0) {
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

/// The last digits of an answer depend on where its row falls among the processor's lanes. Asking about each different
/// row once, in an order of their own, makes them the same however the caller has ordered them.
Matrix inAnyOrder(const Predictor& predictor, const Matrix& rows, double interval, const StopToken& stop)
{
    const auto bytesOf = [&](int row) {
        return std::string_view(reinterpret_cast<const char*>(rows.row(row).data()), rows.cols() * sizeof(float));
    };
    std::vector<int> order = LabelledRows::firstRows(static_cast<int>(rows.rows()));
    std::ranges::sort(order, {}, bytesOf);
    std::vector<int> different;
    std::vector<int> places(order.size());
    for (const int row : order) {
        if (different.empty() || bytesOf(row) != bytesOf(different.back()))
            different.push_back(row);
        places[row] = static_cast<int>(different.size()) - 1;
    }
    return predictor.answers(rows(different, Eigen::indexing::all), stop, interval)(places, Eigen::indexing::all);
}

void addAnswers(v2::Predictions& all, const Matrix& answers, const FittedContext& context)
{
    if (!context.encoding.label) {
        std::ranges::copy(context.decision.classesFor(answers), std::back_inserter(all.classes));
        std::copy_n(answers.data(), answers.size(), std::back_inserter(all.probabilities));
        return;
    }
    const FeatureEncoding label = context.encoding.predictedLabel();
    for (const auto row : answers.rowwise()) {
        all.values.push_back(label.cellValue(row[PredictedValue]));
        all.lower.push_back(label.cellValue(row[LowerEnd]));
        all.upper.push_back(label.cellValue(row[UpperEnd]));
    }
}

Run startRun(const OpenSource& open, const v2::Options& options, Device device, const FitExtras& extras)
{
    RunOptions wishes{options.points,   options.steps,
                      options.batch,    options.patience,
                      options.rate,     checkedSeed(options.seed),
                      options.minutes,  Recipe::named(options.recipe),
                      options.realistic};
    wishes.recipe.realCells = wishes.recipe.realCells && !options.free;
    wishes.recipe.portable = options.portable;
    wishes.rule = {options.group, options.order};
    wishes.keepsRareClasses = extras.keepsRareClasses;
    if (options.split)
        wishes.split = {options.split->training, options.split->validation, options.split->test};
    std::optional<NamedModel> model = extras.model;
    if (!model && options.model != automaticModel)
        model = openModel(options.model, device);
    const ReadOptions reading = readOptionsOf(options.reading);
    if (!open && (options.from.size() < 2 || options.noCopies || options.allRows))
        throw InputError("usage",
                         "A merge takes two or more exports, and has no real rows to keep away from or to learn from");
    if (!open)
        return Parents(options.from).startRun(nullptr, {}, model, wishes, device, extras.stop);

    const Sheet sheet = open(reading.dialect)->readAll({}, extras.stop, anyRows);
    if (!options.from.empty())
        return Parents(options.from).startRun(&sheet, reading.columns, model, wishes, device, extras.stop);
    const auto table = std::make_shared<const Table>(interpret(sheet, reading.columns, extras.stop));
    return {table, model ? *model : openModel(modelFor(automaticModel, *table), device), wishes, extras.stop};
}

} // namespace

Fitted Fitted::fit(const OpenSource& open, const v2::Options& options, Device device, const FitExtras& extras)
{
    Run run = startRun(open, options, device, extras);
    run.addNotes(deviceNotes(options.machine.device));
    const Copies copies = options.noCopies ? Copies::KeptAway : Copies::Allowed;
    checkRoomFor(copies, run);
    const auto follow = [&](Run& each) {
        RunStep step(each);
        const auto betweenSteps = [&] {
            if (extras.afterStep)
                extras.afterStep(each);
            return !options.progress || options.progress(step);
        };
        each.proceed(betweenSteps, extras.stop, options.progress || (extras.keepsRun && device == Device::cpu()));
        return each.isFinished();
    };
    const bool goesOn = follow(run) && options.allRows;
    Export made = makeExport(run, run.distiller().best(), extras.stop, copies);
    extras.stop.check();
    Encoding encoding = run.data()->encoding;
    if (std::optional<Run> whole = goesOn ? std::optional(run.onAllRows(extras.stop)) : std::nullopt;
        whole && follow(*whole)) {
        made = makeAllRowsExport(*whole, made, extras.stop, copies);
        encoding = whole->data()->encoding;
    }
    std::vector<std::string> inputs = options.from;
    inputs.push_back(run.data()->table->path);
    return {{{encoding, made.written, run.model(), run.decision()}, allNotes(run, made), {made.csv, made.sideFile}},
            static_cast<const Assessment&>(made),
            inputs,
            extras.keepsRun ? std::optional(run.saved()) : std::nullopt};
}

Fitted Fitted::of(ContextRows rows, Device device, const std::optional<NamedModel>& model)
{
    LoadedContext loaded =
        model ? LoadedContext{{rows.encoding, rows.points, suitedTo(*model, rows.encoding), rows.decision},
                              rows.notes,
                              rows.files}
              : withModel(std::move(rows), automaticModel, device);
    append(loaded.notes, loaded.context.model.notes());
    return {std::move(loaded)};
}

v2::Predictions Fitted::predict(const OpenSource& open, const v2::Reading& wishes, double interval,
                                const StopToken& stop) const
{
    checkedInterval(interval);
    const ReadOptions reading = readOptionsOf(wishes);
    const std::unique_ptr<Source> queries = open(reading.dialect);
    QueryReader reader(loaded.context.encoding, reading.columns);
    reader.watchForDrift(loaded.context.points.features);
    v2::Predictions answers;
    for (Sheet batch; (batch = queries->readBatch(Predictor::rowsPerBatch)).rows > 0;) {
        addAnswers(answers, inAnyOrder(predictor, reader.features(batch), interval, stop), loaded.context);
    }
    Notes notes = queries->notes();
    append(notes, reader.notes());
    answers.notes = publicNotes(notes);
    return answers;
}

void Fitted::save(const std::string& path) const
{
    checkExportPath(path, inputPaths);
    writeExport(loaded.files, path);
}

} // namespace icd
