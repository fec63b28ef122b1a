#include "core/run/run_check.h"

#include <algorithm>
#include <utility>

namespace icd {
namespace {

constexpr int largestStep = 1'000'000'000;

bool areIndices(const std::vector<int>& indices, std::size_t count)
{
    return std::ranges::all_of(indices, [&](int index) { return index >= 0 && std::cmp_less(index, count); });
}

bool isStep(int step)
{
    return step >= 0 && step <= largestStep;
}

bool fitsTable(const Column& column, int rows)
{
    if (column.role > Role::Ignored || column.kind > ValueKind::Category)
        return false;
    if (column.kind != ValueKind::Category)
        return !column.codes && column.numbers && std::ssize(*column.numbers) == rows;
    return !column.numbers && column.codes && std::ssize(*column.codes) == rows &&
           areIndices(*column.codes, column.categories.size());
}

bool haveSameShape(const Matrix& first, const Matrix& second)
{
    return first.rows() == second.rows() && first.cols() == second.cols();
}

bool fitsData(const Snapshot& snapshot, const Dataset& data)
{
    const LabelledRows& context = snapshot.context;
    return isStep(snapshot.step) && context.size() > 0 && context.size() <= maxContextRows &&
           context.features.rows() == context.size() && context.columns() == data.training.columns() &&
           context.classes == data.training.classes && areIndices(context.labels, context.classes) &&
           context.features.allFinite() && std::ssize(snapshot.pinned) == context.size() &&
           haveSameShape(snapshot.gradient, context.features);
}

bool fitsBest(const OptimiserState& state, const Snapshot& best, const Dataset& data)
{
    const Schedule& schedule = state.schedule;
    const Matrix& points = state.current.context.features;
    return schedule.phase <= Phase::Finished && isStep(schedule.firstStep) && isStep(schedule.lastStep) &&
           isStep(schedule.settlingSteps) && isStep(state.adamUpdates) && schedule.step == state.current.step &&
           fitsData(state.current, data) && state.current.context.labels == best.context.labels &&
           haveSameShape(state.freePoints, points) && haveSameShape(state.adamMean, points) &&
           haveSameShape(state.adamMeanSquare, points);
}

} // namespace

bool isConsistent(const FeatureEncoding& feature, int columns)
{
    return feature.column >= 0 && feature.column < columns && std::isfinite(feature.mean) &&
           std::isfinite(feature.scale) && feature.scale > 0 && feature.isCategorical() != feature.categories.empty() &&
           feature.missingCode < std::ssize(feature.categories);
}

bool isConsistent(const Dataset& data)
{
    if (!data.table || data.encoding.features.empty())
        return false;
    const Table& table = *data.table;
    const auto fitsColumn = [&](const FeatureEncoding& feature) {
        return isConsistent(feature, static_cast<int>(table.columns.size())) &&
               feature.kind == table.columns[feature.column].kind;
    };
    const auto isPart = [&](const std::vector<int>& rows) { return !rows.empty() && areIndices(rows, table.rows); };
    return std::ranges::all_of(table.columns, [&](const Column& column) { return fitsTable(column, table.rows); }) &&
           areIndices({table.labelColumn}, table.columns.size()) && table.label().codes &&
           table.classes().size() >= 2 && std::ranges::all_of(data.encoding.features, fitsColumn) &&
           isPart(data.split.training) && isPart(data.split.validation) && isPart(data.split.test);
}

bool isConsistent(const SavedRun& run)
{
    const Dataset& data = *run.data;
    const DistillerState& state = run.distiller;
    const std::vector<SnapshotPtr>& snapshots = run.history.snapshots();
    const auto isStride = [](int stride) { return stride >= 1 && stride <= largestStep / 10; };
    return !snapshots.empty() &&
           std::ranges::all_of(snapshots,
                               [&](const SnapshotPtr& snapshot) { return snapshot && fitsData(*snapshot, data); }) &&
           std::ranges::is_sorted(snapshots, {}, &Snapshot::step) && isStride(run.history.snapshotStride()) &&
           isStride(run.history.curveStride()) && fitsData(state.bestUnrounded, data) &&
           (!state.bestSettled || fitsData(*state.bestSettled, data)) &&
           fitsBest(state.now, state.bestUnrounded, data) &&
           (!state.beforeSettling || fitsBest(*state.beforeSettling, state.bestUnrounded, data));
}

} // namespace icd
