#include "core/pipeline/saving/run_check.h"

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
    if (column.role > Role::Ignored || column.kind > ValueKind::Time || !isConsistent(column.notation))
        return false;
    const bool hasCodes =
        column.codes && std::ssize(*column.codes) == rows && areIndices(*column.codes, column.categories.size());
    if (column.kind != ValueKind::Category)
        return (column.role == Role::Label ? hasCodes : !column.codes) && column.numbers &&
               std::ssize(*column.numbers) == rows;
    return !column.numbers && hasCodes;
}

bool haveSameParts(const Context& first, const Context& second)
{
    // vote's parts follow from its size, which changes.
    if (first.parameters.areForVote() || second.parameters.areForVote())
        return first.parameters.grids == second.parameters.grids;
    return first.isKinOf(second) && first.parameters.labelKnots == second.parameters.labelKnots &&
           haveSameShape(first.parameters.readout, second.parameters.readout) &&
           haveSameShape(first.parameters.labelShifts, second.parameters.labelShifts) &&
           haveSameShape(first.parameters.columnWeights, second.parameters.columnWeights);
}

bool fitsPart(const LearnedValues& learned, const Matrix& part)
{
    return haveSameShape(learned.values, part) && haveSameShape(learned.mean, part) &&
           haveSameShape(learned.meanSquare, part);
}

/// `kind` has no rows.
bool hasLabelsOf(const LabelledRows& rows, const Labels& kind)
{
    return rows.labels.pick({}) == kind && areIndices(rows.labels.strata(), kind.strataCount()) &&
           (!rows.isRegression() || rows.labels.numberColumn().allFinite());
}

bool fitsData(const Context& context, const Dataset& data)
{
    return context.size() > 0 && context.size() <= maxContextRows && context.features.rows() == context.size() &&
           context.columns() == data.training.columns() && context.features.allFinite() &&
           hasLabelsOf(context, data.encoding.noLabels()) &&
           isConsistent(context.parameters, context.size(), context.columns(), context.labels.classCount());
}

bool fitsData(const Snapshot& snapshot, const Dataset& data)
{
    const Context& context = snapshot.context;
    return isStep(snapshot.step) && fitsData(context, data) && std::ssize(snapshot.pinned) == context.size() &&
           haveSameShape(snapshot.gradient, context.features) &&
           (!snapshot.twin || (fitsData(*snapshot.twin, data) && snapshot.twin->size() == context.size()));
}

bool fitsBest(const OptimiserState& state, const Snapshot& best, const Dataset& data)
{
    const Schedule& schedule = state.schedule;
    const Context& context = state.current.context;
    const Matrix& difficulty = state.objectiveMemory;
    return schedule.phase <= Phase::Finished && isStep(schedule.firstStep) && isStep(schedule.lastStep) &&
           isStep(schedule.annealingSteps) && isStep(state.adamUpdates) && schedule.step == state.current.step &&
           fitsData(state.current, data) && haveSameParts(context, best.context) && schedule.seconds >= 0 &&
           schedule.preparingSeconds >= 0 && isStep(schedule.gainStep) && schedule.duePoints >= 0 &&
           schedule.duePoints <=
               std::min(maxContextRows, data.training.size() + (data.synthetic ? data.synthetic->size() : 0)) &&
           fitsPart(state.points, context.cells()) && haveSameShape(state.bounds.lowest, state.bounds.highest) &&
           (state.bounds.isEmpty() || haveSameShape(state.bounds.lowest, state.points.values)) &&
           fitsPart(state.readout, context.parameters.readout) &&
           fitsPart(state.labelShifts, context.parameters.labelShifts) &&
           fitsPart(state.columnWeights, context.parameters.columnWeights) &&
           (difficulty.size() == 0 || (difficulty.rows() == 1 && difficulty.allFinite()));
}

bool areRowsOf(const LabelledRows& rows, const Encoding& encoding)
{
    return rows.size() > 0 && rows.features.rows() == rows.size() && rows.columns() == std::ssize(encoding.features) &&
           hasLabelsOf(rows, encoding.noLabels());
}

bool isSound(const FittedContext& parent)
{
    const Encoding& encoding = parent.encoding;
    const Context& points = parent.points;
    const auto fitsColumns = [&](const FeatureEncoding& feature) {
        return isConsistent(feature, static_cast<int>(encoding.columns.size()));
    };
    return areIndices({encoding.labelColumn}, encoding.columns.size()) &&
           parent.decision.fits(static_cast<int>(encoding.classes().size())) &&
           (!parent.copula || parent.copula->fits(static_cast<int>(encoding.classes().size()), points.columns())) &&
           parent.sourceRows > 0 && parent.sourceRows <= mostSourceRows && points.columns() > 0 &&
           areRowsOf(points, encoding) && points.features.allFinite() &&
           std::ranges::all_of(encoding.features, fitsColumns) &&
           isConsistent(points.parameters, points.size(), points.columns(), points.labels.strataCount());
}

bool hasSoundWeights(const Table& table)
{
    if (!areIndices({table.weightColumn}, table.columns.size()))
        return table.weightColumn == -1;
    const auto& weights = table.columns[table.weightColumn].numbers;
    return weights && std::ranges::all_of(*weights, [](double weight) { return weight > 0 && std::isfinite(weight); });
}

bool isSound(const Table& table)
{
    return hasSoundWeights(table) &&
           std::ranges::all_of(table.columns, [&](const Column& column) { return fitsTable(column, table.rows); }) &&
           areIndices({table.labelColumn}, table.columns.size()) && table.label().codes;
}

bool isSound(const Sheet& sheet)
{
    const auto fitsSheet = [&](const SheetColumn& column) {
        return column.declared <= ValueKind::Time &&
               (column.codes ? std::ssize(*column.codes) == sheet.rows &&
                                   areIndices(*column.codes, column.spellings.size()) && !column.numbers
                             : column.numbers && std::ssize(*column.numbers) == sheet.rows);
    };
    return sheet.rows > 0 && !sheet.columns.empty() && std::ranges::all_of(sheet.columns, fitsSheet);
}

} // namespace

bool isConsistent(const Inputs& inputs)
{
    const auto isParent = [](const FittedContext& parent) { return isSound(parent); };
    return (!inputs.table || isSound(*inputs.table)) && (!inputs.answers || isSound(*inputs.answers)) &&
           (!inputs.testRows || isSound(*inputs.testRows)) &&
           (!inputs.parents || std::ranges::all_of(*inputs.parents, isParent));
}

bool isConsistent(const Dataset& data)
{
    if (!data.table || data.encoding.features.empty())
        return false;
    const Table& table = *data.table;
    const auto fitsColumn = [&](const FeatureEncoding& feature) {
        return isConsistent(feature, static_cast<int>(table.columns.size())) &&
               (feature.part == DatePart::Whole ? feature.kind == table.columns[feature.column].kind
                                                : table.columns[feature.column].numbers && !feature.isCategorical());
    };
    Encoding labelled = data.encoding;
    labelled.classEdges = table.classEdges;
    const auto arePlainRows = [&](const LabelledRows& rows) {
        labelled.strata = table.classes();
        return areRowsOf(rows, labelled);
    };
    const auto fitsLabel = [&] {
        if (!labelled.label)
            return !table.isRegression();
        return table.isRegression() && fitsColumn(*labelled.label) && labelled.label->column == table.labelColumn &&
               labelled.leastLabel < labelled.greatestLabel && table.classEdges.size() + 1 == table.classes().size() &&
               isRising(table.classEdges) && data.unseenRows == 0 && !data.synthetic;
    };
    const auto isPart = [&](const std::vector<int>& rows) { return !rows.empty() && areIndices(rows, table.rows); };
    return isSound(table) && table.classes().size() >= 2 && data.minGroup >= 1 && data.minGroup <= largestMinGroup &&
           fitsLabel() && std::ranges::all_of(data.encoding.features, fitsColumn) && isPart(data.split.training) &&
           isPart(data.split.validation) && areIndices(data.split.test, table.rows) &&
           (data.ownTest ? arePlainRows(*data.ownTest) : isPart(data.split.test)) &&
           (!data.synthetic || arePlainRows(*data.synthetic));
}

bool isConsistent(const SavedRun& run)
{
    const Dataset& data = *run.data;
    const DistillerState& state = run.distiller;
    const std::vector<SnapshotPtr>& snapshots = run.history.snapshots();
    const auto isStride = [](int stride) { return stride >= 1 && stride <= largestStep / 10; };
    const auto suitsModel = [&](const Context& context) {
        return context.parameters.grids == state.origin.context.parameters.grids;
    };
    return !snapshots.empty() && run.settings.forVote == state.origin.context.parameters.areForVote() &&
           run.decision.fits(data.training.labels.classCount()) &&
           std::ranges::all_of(snapshots,
                               [&](const SnapshotPtr& snapshot) {
                                   return snapshot && fitsData(*snapshot, data) &&
                                          suitsModel(snapshot->heldOutContext());
                               }) &&
           std::ranges::is_sorted(snapshots, {}, &Snapshot::step) && isStride(run.history.snapshotStride()) &&
           isStride(run.history.curveStride()) && fitsData(state.bestUnrounded, data) && fitsData(state.origin, data) &&
           haveSameParts(state.origin.context, state.bestUnrounded.context) &&
           (!state.bestRounded || fitsData(*state.bestRounded, data)) &&
           fitsBest(state.now, state.bestUnrounded, data) &&
           (!state.beforeAnnealing || fitsBest(*state.beforeAnnealing, state.bestUnrounded, data));
}

} // namespace icd
