#include "library/fitted.h"

#include "core/data/writing/export_paths.h"
#include "core/serving/predict/query_batches.h"
#include "library/conversions.h"

namespace icd {
namespace {

/// The last digits of a network's answer depend on where its row falls among the processor's lanes. Asking about each
/// different row once, in an order of their own, makes them the same however the caller has ordered them.
Answers inAnyOrder(const Predictor& predictor, const Matrix& rows, double interval, const StopToken& stop)
{
    if (predictor.formula())
        return predictor.answers(rows, stop, interval);
    const auto bytesOf = [&](int row) {
        return std::string_view(reinterpret_cast<const char*>(rows.row(row).data()), rows.cols() * sizeof(float));
    };
    std::vector<int> order = indices(static_cast<int>(rows.rows()));
    std::ranges::sort(order, {}, bytesOf);
    std::vector<int> different;
    std::vector<int> places(order.size());
    for (const int row : order) {
        if (different.empty() || bytesOf(row) != bytesOf(different.back()))
            different.push_back(row);
        places[row] = static_cast<int>(different.size()) - 1;
    }
    return predictor.answers(rows(different, Eigen::indexing::all), stop, interval).pick(places);
}

void addAnswers(v2::Predictions& all, const Answers& answers, const FittedContext& context)
{
    if (!context.encoding.isRegression()) {
        std::ranges::copy(context.decision.classesFor(answers.probabilities()), std::back_inserter(all.classes));
        std::copy_n(answers.probabilities().data(), answers.probabilities().size(),
                    std::back_inserter(all.probabilities));
        return;
    }
    const FeatureEncoding label = context.encoding.predictedLabel();
    for (const auto row : answers.outputs().rowwise()) {
        all.values.push_back(label.cellValue(row[PredictedValue]));
        all.lower.push_back(label.cellValue(row[LowerEnd]));
        all.upper.push_back(label.cellValue(row[UpperEnd]));
    }
}

} // namespace

Fitted Fitted::of(Run& run, const Monitor& monitor, const std::string& deviceWish)
{
    proceed(run, monitor);
    Result made = exportRun(run, monitor);
    monitor.stop.check();
    append(made.written.notes, deviceNotes(deviceWish));
    std::vector<std::string> inputs = run.request().parents;
    inputs.insert(inputs.end(), {run.data()->table->path, run.request().answers});
    return {{std::move(made.written), run.model(), monitor.stop},
            static_cast<const Assessment&>(made),
            made.summaries,
            inputs};
}

Fitted Fitted::of(FittedContext context, Device device, const std::optional<NamedModel>& model)
{
    return {model ? Predictor(std::move(context), *model)
                  : Predictor::open(std::move(context), automaticModel, device)};
}

v2::Predictions Fitted::predict(const OpenSource& open, const v2::Reading& wishes, double interval,
                                const StopToken& stop, Wording wording) const
{
    const BorrowedThread borrowed;
    checkedInterval(interval);
    const ReadOptions reading = readOptionsOf(wishes);
    QueryBatches queries(open(context().dialectOfQueries(reading.dialect)), context(), reading.columns);
    v2::Predictions answers;
    while (queries.next())
        addAnswers(answers, inAnyOrder(predictor, queries.features(), interval, stop), context());
    Notes notes = queries.notes();
    append(notes, notesOnInterval(context().points.parameters.errorQuantiles, interval));
    answers.notes = publicNotes(notes, wording);
    return answers;
}

v2::Columns Fitted::points() const
{
    v2::Columns columns = publicColumns(context().points, context().encoding);
    if (!context().weights.empty())
        columns.push_back({weightColumnName, context().weights});
    return columns;
}

Notes Fitted::notes() const
{
    Notes all = context().notes;
    appendNew(all, predictor.model().notes());
    return all;
}

void Fitted::save(const std::string& path) const
{
    checkExportPath(path, inputPaths);
    writeExport(context().files, path);
}

} // namespace icd
