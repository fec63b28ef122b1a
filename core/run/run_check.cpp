#include "core/run/run_check.h"

#include <algorithm>
#include <utility>

namespace icd {
namespace {

constexpr int mostKnots = 64;
constexpr int largestStep = 1'000'000'000;

bool areIndices(const std::vector<int>& indices, std::size_t count)
{
    return std::ranges::all_of(indices, [&](int index) { return index >= 0 && std::cmp_less(index, count); });
}

bool isStep(int step)
{
    return step >= 0 && step <= largestStep;
}

bool isSound(const Notation& notation)
{
    return notation.firstYear >= -100 && notation.firstYear <= 9999 && notation.digits >= 0 && notation.digits <= 15 &&
           (notation.decimalMark.value_or('.') == '.' || notation.decimalMark == ',') &&
           notation.dateOrder <= DateOrder::MonthFirst;
}

bool fitsTable(const Column& column, int rows)
{
    if (column.role > Role::Ignored || column.kind > ValueKind::Time || !isSound(column.notation))
        return false;
    const bool hasCodes =
        column.codes && std::ssize(*column.codes) == rows && areIndices(*column.codes, column.categories.size());
    if (column.kind != ValueKind::Category)
        return (column.role == Role::Label ? hasCodes : !column.codes) && column.numbers &&
               std::ssize(*column.numbers) == rows;
    return !column.numbers && hasCodes;
}

bool isRising(const auto& values)
{
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); }) &&
           std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
}

bool isCurve(const ColumnCurve& curve)
{
    return curve.from.size() == curve.to.size() && curve.from.size() != 1 && isRising(curve.from) && isRising(curve.to);
}

bool haveSameParts(const LabelledRows& first, const LabelledRows& second)
{
    return first.isKinOf(second) && first.tuning.labelKnots == second.tuning.labelKnots &&
           haveSameShape(first.tuning.readout, second.tuning.readout) &&
           haveSameShape(first.tuning.labelShifts, second.tuning.labelShifts) &&
           haveSameShape(first.tuning.columnWeights, second.tuning.columnWeights);
}

bool fitsPart(const LearnedValues& learned, const Matrix& part)
{
    return haveSameShape(learned.values, part) && haveSameShape(learned.mean, part) &&
           haveSameShape(learned.meanSquare, part);
}

bool hasLabelsOf(const LabelledRows& rows, const LabelScale& scale)
{
    return rows.scale.unit == scale.unit && rows.scale.edges == scale.edges &&
           std::ssize(rows.values) == (rows.isNumeric() ? rows.size() : 0) && rows.valueColumn().allFinite();
}

bool fitsData(const Snapshot& snapshot, const Dataset& data)
{
    const LabelledRows& context = snapshot.context;
    return isStep(snapshot.step) && context.size() > 0 && context.size() <= maxContextRows &&
           context.features.rows() == context.size() && context.columns() == data.training.columns() &&
           context.classes == data.training.classes && areIndices(context.labels, context.classes) &&
           context.features.allFinite() && std::ssize(snapshot.pinned) == context.size() &&
           haveSameShape(snapshot.gradient, context.features) && hasLabelsOf(context, data.training.scale) &&
           isConsistent(context.tuning, context.size(), context.columns(), context.namedClasses());
}

bool fitsBest(const OptimiserState& state, const Snapshot& best, const Dataset& data)
{
    const Schedule& schedule = state.schedule;
    const LabelledRows& context = state.current.context;
    const Matrix& difficulty = state.objectiveMemory;
    return schedule.phase <= Phase::Finished && isStep(schedule.firstStep) && isStep(schedule.lastStep) &&
           isStep(schedule.settlingSteps) && isStep(state.adamUpdates) && schedule.step == state.current.step &&
           fitsData(state.current, data) && haveSameParts(context, best.context) && schedule.seconds >= 0 &&
           schedule.preparingSeconds >= 0 && isStep(schedule.gainStep) && fitsPart(state.points, context.cells()) &&
           fitsPart(state.readout, context.tuning.readout) && fitsPart(state.labelShifts, context.tuning.labelShifts) &&
           fitsPart(state.columnWeights, context.tuning.columnWeights) &&
           (difficulty.size() == 0 || (difficulty.rows() == 1 && difficulty.allFinite()));
}

bool areRowsOf(const LabelledRows& rows, const Encoding& encoding, std::size_t classes)
{
    return rows.size() > 0 && rows.features.rows() == rows.size() && rows.columns() == std::ssize(encoding.features) &&
           std::cmp_equal(rows.classes, classes) && areIndices(rows.labels, classes);
}

bool isSound(const Forebear& forebear)
{
    const Encoding& encoding = forebear.encoding;
    const LabelledRows& points = forebear.points;
    const auto fitsColumns = [&](const FeatureEncoding& feature) {
        return isConsistent(feature, static_cast<int>(encoding.columns.size()));
    };
    return hasLabelsOf(points, {}) && forebear.rows > 0 && forebear.rows <= mostSourceRows && points.columns() > 0 &&
           areRowsOf(points, encoding, encoding.classes.size()) && points.features.allFinite() &&
           std::ranges::all_of(encoding.features, fitsColumns) &&
           isConsistent(points.tuning, points.size(), points.columns(), points.classes);
}

} // namespace

bool isConsistent(const FeatureEncoding& feature, int columns)
{
    return feature.column >= 0 && feature.column < columns && std::isfinite(feature.mean) &&
           std::isfinite(feature.scale) && feature.scale > 0 && feature.isCategorical() != feature.categories.empty() &&
           feature.missingCode < std::ssize(feature.categories) && isRising(feature.levels) &&
           (feature.levels.empty() || !feature.isCategorical()) &&
           (feature.oneHotGroup < 0 || feature.levels.size() == 2) && isSound(feature.notation) &&
           std::isfinite(feature.gapValue.value_or(0)) && (!feature.gapValue || !feature.isCategorical());
}

bool isConsistent(const Tuning& tuning, int points, int columns, int classes)
{
    const auto fits = [](const Matrix& part, Eigen::Index rows, int width) {
        return part.size() == 0 || (part.rows() == rows && part.cols() == width && part.allFinite());
    };
    const auto knots = static_cast<int>(tuning.labelKnots.size());
    const bool suitsLabel = classes > 0 ? knots == 0 && tuning.errorQuantiles.empty()
                                        : knots != 1 && knots <= mostKnots && isRising(tuning.labelKnots) &&
                                              std::ranges::is_sorted(tuning.errorQuantiles) &&
                                              std::ranges::all_of(tuning.errorQuantiles,
                                                                  [](float error) { return std::isfinite(error); }) &&
                                              (knots > 0 || tuning.columnWeights.size() == 0);
    return suitsLabel && fits(tuning.readout, Tuning::readoutRows, knots) &&
           (tuning.curves.empty() || std::ssize(tuning.curves) == columns) &&
           std::ranges::all_of(tuning.curves, isCurve) && fits(tuning.classOffsets, 1, classes) &&
           fits(tuning.labelShifts, points, classes) &&
           fits(tuning.columnWeights, tuning.columnWeights.rows(), columns + classes + knots);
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
    Encoding labelled = data.encoding;
    labelled.classEdges = table.classEdges;
    const auto arePlainRows = [&](const LabelledRows& rows) {
        return areRowsOf(rows, data.encoding, table.classes().size()) && rows.tuning == Tuning() &&
               hasLabelsOf(rows, labelled.labelScale());
    };
    const auto fitsLabel = [&] {
        if (!labelled.label)
            return !table.hasNumericLabel();
        return table.hasNumericLabel() && fitsColumn(*labelled.label) && labelled.label->column == table.labelColumn &&
               labelled.leastLabel < labelled.greatestLabel && table.classEdges.size() + 1 == table.classes().size() &&
               isRising(table.classEdges) && data.forebears.empty() && !data.standIns;
    };
    const auto isPart = [&](const std::vector<int>& rows) { return !rows.empty() && areIndices(rows, table.rows); };
    return std::ranges::all_of(table.columns, [&](const Column& column) { return fitsTable(column, table.rows); }) &&
           areIndices({table.labelColumn}, table.columns.size()) && table.label().codes &&
           table.classes().size() >= 2 && fitsLabel() && std::ranges::all_of(data.encoding.features, fitsColumn) &&
           isPart(data.split.training) && isPart(data.split.validation) && areIndices(data.split.test, table.rows) &&
           (data.ownTest ? arePlainRows(*data.ownTest) : isPart(data.split.test)) &&
           (!data.standIns || arePlainRows(*data.standIns)) &&
           std::ranges::all_of(data.forebears, [](const Forebear& forebear) { return isSound(forebear); });
}

bool isConsistent(const SavedRun& run)
{
    const Dataset& data = *run.data;
    const DistillerState& state = run.distiller;
    const std::vector<SnapshotPtr>& snapshots = run.history.snapshots();
    const auto isStride = [](int stride) { return stride >= 1 && stride <= largestStep / 10; };
    return !snapshots.empty() && run.decision.fits(data.training.namedClasses()) &&
           std::ranges::all_of(snapshots,
                               [&](const SnapshotPtr& snapshot) { return snapshot && fitsData(*snapshot, data); }) &&
           std::ranges::is_sorted(snapshots, {}, &Snapshot::step) && isStride(run.history.snapshotStride()) &&
           isStride(run.history.curveStride()) && fitsData(state.bestUnrounded, data) && fitsData(state.origin, data) &&
           haveSameParts(state.origin.context, state.bestUnrounded.context) &&
           (!state.bestSettled || fitsData(*state.bestSettled, data)) &&
           fitsBest(state.now, state.bestUnrounded, data) &&
           (!state.beforeSettling || fitsBest(*state.beforeSettling, state.bestUnrounded, data));
}

} // namespace icd
