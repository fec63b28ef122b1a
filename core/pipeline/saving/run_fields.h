#pragma once

#include "core/pipeline/run.h"
#include "core/pipeline/saving/archive.h"

// What a run file holds. To store something new, add a laterField whose default is what older runs meant. The plain
// fields are version 1's, and keep their order. No tag is ever given another meaning.

namespace icd {

void describe(auto& archive, Choice& choice)
{
    archive.laterField("setting", choice.setting);
    archive.laterField("value", choice.value);
}

/// In version 1 a note was one sentence.
void describe(auto& archive, Note& note)
{
    archive.field("cause", note.cause);
    archive.laterField("code", note.code);
    archive.laterField("advice", note.remedy.advice);
    archive.laterField("choices", note.remedy.choices);
    archive.laterField("column", note.column);
    archive.laterField("line", note.line);
}

void describe(auto& archive, Fingerprint& fingerprint)
{
    int hash = fingerprint.hash;
    archive.laterField("rows", fingerprint.rows);
    archive.laterField("hash", hash);
    if constexpr (isReader<decltype(archive)>)
        fingerprint.hash = static_cast<std::uint16_t>(hash);
}

void describe(auto& archive, Notation& notation)
{
    archive.laterField("missing", notation.missing);
    archive.laterField("date_order", notation.dateOrder);
    archive.laterField("decimal_mark", notation.decimalMark);
    archive.laterField("first_year", notation.firstYear);
    archive.laterField("digits", notation.digits);
    archive.laterField("drops_absurd", notation.dropsAbsurd);
    archive.laterField("suffixes", notation.suffixes);
}

void describe(auto& archive, Column& column)
{
    archive.field("name", column.name);
    archive.field("role", column.role);
    archive.field("kind", column.kind);
    archive.field("numbers", column.numbers);
    archive.field("codes", column.codes);
    archive.field("categories", column.categories);
    archive.field("missing_code", column.missingCode);
    archive.field("missing", column.missing);
    archive.laterField("notation", column.notation);
}

void describe(auto& archive, Table& table)
{
    archive.field("name", table.name);
    archive.field("rows", table.rows);
    archive.field("columns", table.columns);
    archive.field("label_column", table.labelColumn);
    archive.field("class_edges", table.classEdges);
    archive.field("notes", table.notes);
    archive.laterField("path", table.path);
    archive.laterField("is_made_up", table.isMadeUp);
    archive.laterField("fingerprint", table.fingerprint);
    archive.laterField("weight_column", table.weightColumn);
}

void describe(auto& archive, FeatureEncoding& feature)
{
    archive.field("column", feature.column);
    archive.field("kind", feature.kind);
    archive.field("mean", feature.mean);
    archive.field("scale", feature.scale);
    archive.field("categories", feature.categories);
    archive.field("missing_code", feature.missingCode);
    archive.laterField("levels", feature.levels);
    archive.laterField("one_hot_group", feature.oneHotGroup);
    archive.laterField("notation", feature.notation);
    archive.laterField("gap_share", feature.missingShare);
    archive.laterField("gap_value", feature.missingFill);
    archive.laterField("pooled_code", feature.pooledCode);
    archive.laterField("pooled_share", feature.pooledShare);
    archive.laterField("landmarks", feature.landmarks);
    archive.laterField("part", feature.part);
    archive.laterField("plausible", feature.plausible);
}

void describe(auto& archive, Spelling& spelling)
{
    archive.laterField("text", spelling.text);
    archive.laterField("first_line", spelling.firstLine);
    archive.laterField("rows", spelling.rows);
}

void describe(auto& archive, SheetColumn& column)
{
    archive.laterField("name", column.name);
    archive.laterField("spellings", column.spellings);
    archive.laterField("codes", column.codes);
    archive.laterField("numbers", column.numbers);
    archive.laterField("declared", column.declared);
    archive.laterField("declared_values", column.declaredValues);
    archive.laterField("has_decimal_comma", column.hasDecimalComma);
}

void describe(auto& archive, Sheet& sheet)
{
    archive.laterField("name", sheet.name);
    archive.laterField("rows", sheet.rows);
    archive.laterField("columns", sheet.columns);
    archive.laterField("decimal_mark", sheet.decimal.mark);
    archive.laterField("decimal_is_forced", sheet.decimal.isForced);
    archive.laterField("decimal_is_shown", sheet.decimal.isShown);
    archive.laterField("is_sparse", sheet.isSparse);
}

void describe(auto& archive, Copula& copula)
{
    archive.laterField("shares", copula.shares);
    archive.laterField("quantiles", copula.quantiles);
    archive.laterField("factors", copula.factors);
}

/// A run's parent.
void describe(auto& archive, FittedContext& parent)
{
    Encoding& encoding = parent.encoding;
    archive.laterField("name", parent.name);
    archive.laterField("columns", encoding.columns);
    archive.laterField("label_column", encoding.labelColumn);
    archive.laterField("classes", encoding.strata);
    archive.laterField("features", encoding.features);
    archive.laterField("points", parent.points);
    archive.laterField("model", parent.model.name);
    archive.laterField("model_sha256", parent.model.sha256);
    archive.laterField("rows", parent.sourceRows);
    archive.laterField("copula", parent.copula);
    archive.laterField("decision", parent.decision);
    archive.laterField("min_group", parent.minGroup);
    archive.laterField("sources", parent.sources);
    archive.laterField("class_edges", encoding.classEdges);
}

/// A data set, without the rows that it encodes, and with the parents that it came from.
struct StoredDataset {
    Dataset data;
    std::vector<FittedContext> parents;
};

void describe(auto& archive, StoredDataset& stored)
{
    Dataset& data = stored.data;
    archive.field("table", data.table);
    archive.field("training", data.split.training);
    archive.field("validation", data.split.validation);
    archive.field("test", data.split.test);
    archive.field("features", data.encoding.features);
    archive.field("notes", data.notes);
    archive.laterField("group", data.group);
    archive.laterField("order", data.order);
    archive.laterField("own_test", data.ownTest);
    archive.laterField("cross_fits", data.crossFits);
    archive.laterField("forebears", stored.parents);
    archive.laterField("stand_ins", data.synthetic);
    archive.laterField("numeric_label", data.encoding.label);
    archive.laterField("least_label", data.encoding.leastLabel);
    archive.laterField("greatest_label", data.encoding.greatestLabel);
    archive.laterField("min_group", data.minGroup);
    archive.laterField("subject", data.subject);
    archive.laterField("veiled_classes", data.veiledClasses);
}

/// Versions 1 and 2 had a switch for each ingredient of the best recipe. The first tells which recipe it is.
struct StoredRecipe {
    bool isBest = false;
    bool startsAtCentres = true;
    bool portable = false;
};

void describe(auto& archive, StoredRecipe& recipe)
{
    archive.field("real_shares", recipe.isBest);
    archive.retiredFlags(6);
    archive.laterField("starts_at_centres", recipe.startsAtCentres);
    archive.laterField("portable", recipe.portable);
}

void describe(auto& archive, DistillSettings& settings)
{
    archive.field("points", settings.points);
    archive.field("steps", settings.steps);
    archive.field("rate", settings.rate);
    archive.field("seed", settings.seed);
    archive.field("batch", settings.batch);
    archive.field("patience", settings.patience);
    archive.field("minutes", settings.minutes);
    StoredRecipe recipe{settings.isBest(), !settings.randomStart, settings.portable};
    archive.field("recipe", recipe);
    if constexpr (isReader<decltype(archive)>) {
        settings.recipe = recipe.isBest ? Recipe::Best : Recipe::Paper;
        settings.randomStart = recipe.isBest && !recipe.startsAtCentres;
        settings.portable = recipe.portable;
    }
    archive.field("realistic", settings.isGrouped);
    archive.laterField("chooses_points", settings.choosesPoints);
    archive.laterField("chose_points", settings.chosePoints);
    archive.laterField("for_vote", settings.forVote);
    archive.laterField("learns_all_rows", settings.learnsAllRows);
    archive.laterField("warm_up_steps", settings.warmUpSteps);
}

void describe(auto& archive, PlaceGrid& grid)
{
    archive.field("knots", grid.knots);
    archive.field("first", grid.first);
    archive.field("spacing", grid.spacing);
    archive.field("is_category", grid.isCategory);
    archive.field("places_unknown", grid.placesUnknown);
}

void describe(auto& archive, ColumnCurve& curve)
{
    archive.field("from", curve.from);
    archive.field("to", curve.to);
}

/// Version 1 had only classes. A numeric label adds its values and its scale, and stores its bands in their place.
void describe(auto& archive, LabelledRows& rows)
{
    std::vector<int> strata = rows.labels.strata();
    int count = rows.labels.strataCount();
    std::vector<float> values = rows.isRegression() ? rows.labels.numbers() : std::vector<float>();
    std::vector<float> weights = rows.labels.weights();
    LabelScale scale = rows.isRegression() ? rows.labels.scale() : LabelScale{0};
    archive.field("features", rows.features);
    archive.field("labels", strata);
    archive.field("classes", count);

    archive.laterField("values", values);
    archive.laterField("label_unit", scale.unit);
    archive.laterField("band_edges", scale.edges);
    archive.laterField("weights", weights);
    if constexpr (isReader<decltype(archive)>) {
        rows.labels = scale.unit > 0 ? Labels(std::move(values), std::move(scale)) : Labels(std::move(strata), count);
        requireFit(weights.empty() || std::ssize(weights) == rows.size());
        rows.labels.setWeights(std::move(weights));
    }
}

void describe(auto& archive, Context& context)
{
    ContextParameters& parameters = context.parameters;
    describe(archive, static_cast<LabelledRows&>(context));
    archive.field("curves", parameters.curves);
    archive.field("class_offsets", parameters.classOffsets);
    archive.field("label_shifts", parameters.labelShifts);
    archive.field("column_weights", parameters.columnWeights);
    archive.laterField("label_knots", parameters.labelKnots);
    archive.laterField("readout", parameters.readout);
    archive.laterField("error_quantiles", parameters.errorQuantiles);
    archive.laterField("grids", parameters.grids);
    archive.laterField("label_range", parameters.labelRange);
    archive.laterField("log_link", parameters.logLink);
    archive.laterField("extrapolation", parameters.extrapolation);
}

void describe(auto& archive, Scores& scores)
{
    bool isRegression = scores.isRegression();
    ClassScores classes = isRegression ? ClassScores() : scores.classes();
    NumberScores numbers = isRegression ? scores.numbers() : NumberScores();
    double loss = scores.loss();
    archive.field("auc", classes.auc);
    archive.field("f1", classes.f1);
    archive.field("accuracy", classes.accuracy);
    archive.field("loss", loss);
    archive.laterField("balanced_accuracy", classes.balancedAccuracy);
    archive.laterField("r2", numbers.r2);
    archive.laterField("rmse", numbers.rmse);
    archive.laterField("mae", numbers.mae);
    archive.laterField("is_of_numbers", isRegression);
    classes.logLoss = numbers.squaredError = loss;
    if constexpr (isReader<decltype(archive)>)
        scores = isRegression ? Scores(numbers) : Scores(classes);
}

void describe(auto& archive, CurvePoint& point)
{
    archive.field("step", point.step);
    archive.field("loss", point.loss);
    archive.field("validation", point.validation);
}

void describe(auto& archive, Snapshot& snapshot)
{
    archive.field("step", snapshot.step);
    archive.field("context", snapshot.context);
    archive.field("pinned", snapshot.pinned);
    archive.field("gradient", snapshot.gradient);
    archive.field("loss", snapshot.loss);
    archive.field("validation", snapshot.validation);
    archive.field("settled", snapshot.isRounded);
    archive.field("edited", snapshot.edited);
    archive.laterField("misfit", snapshot.heldOutLoss);
    archive.laterField("twin", snapshot.twin);
}

void describe(auto& archive, LearnedValues& learned)
{
    archive.field("values", learned.values);
    archive.field("mean", learned.mean);
    archive.field("mean_square", learned.meanSquare);
}

void describe(auto& archive, OptimiserState& state)
{
    Schedule& schedule = state.schedule;
    archive.field("phase", schedule.phase);
    archive.field("step", schedule.step);
    archive.field("first_step", schedule.firstStep);
    archive.field("last_step", schedule.lastStep);
    archive.field("settling_steps", schedule.annealingSteps);
    archive.field("seconds", schedule.seconds);
    archive.field("hurried", schedule.hurried);
    archive.field("current", state.current);
    archive.field("points", state.points);
    archive.field("label_shifts", state.labelShifts);
    archive.field("column_weights", state.columnWeights);
    archive.field("adam_updates", state.adamUpdates);
    archive.field("objective_memory", state.objectiveMemory);
    archive.laterField("preparing_seconds", schedule.preparingSeconds);
    archive.laterField("gain_step", schedule.gainStep);
    archive.laterField("gain_misfit", schedule.gainLoss);
    archive.laterField("readout", state.readout);
    archive.laterField("due_points", schedule.duePoints);
    archive.laterField("lowest_cells", state.bounds.lowest);
    archive.laterField("highest_cells", state.bounds.highest);
}

void describe(auto& archive, DistillerState& state)
{
    archive.field("now", state.now);
    archive.field("before_settling", state.beforeAnnealing);
    archive.field("origin", state.origin);
    archive.field("best_unrounded", state.bestUnrounded);
    archive.field("best_settled", state.bestRounded);
}

void describe(auto& archive, Decision& decision)
{
    archive.laterField("threshold_class", decision.thresholdClass);
    archive.laterField("threshold", decision.threshold);
    archive.laterField("costs", decision.costs);
}

/// A SavedRun, with plain values where that has classes.
struct StoredRun {
    StoredDataset data;
    SavedRun run;
    std::vector<SnapshotPtr> snapshots;
    std::vector<CurvePoint> curve;
    int snapshotStride = 0;
    int curveStride = 0;
    std::string request = {};                  ///< As JSON. Versions 1 and 2 had none.
    std::shared_ptr<const Table> newRows = {}; ///< Of an update, as they were before they met the parents'.
};

void describe(auto& archive, StoredRun& stored)
{
    archive.field("data", stored.data);
    archive.field("settings", stored.run.settings);
    archive.field("model", stored.run.model.name);
    archive.field("model_sha256", stored.run.model.sha256);
    archive.field("seconds", stored.run.seconds);
    archive.field("distiller", stored.run.distiller);
    archive.field("snapshots", stored.snapshots);
    archive.field("curve", stored.curve);
    archive.field("snapshot_stride", stored.snapshotStride);
    archive.field("curve_stride", stored.curveStride);
    archive.laterField("decision", stored.run.decision);
    archive.laterField("request", stored.request);
    archive.laterField("test_rows", stored.run.inputs.testRows);
    archive.laterField("answers", stored.run.inputs.answers);
    archive.laterField("new_rows", stored.newRows);
    archive.laterField("teacher_scores", stored.run.teacherScores);
}

} // namespace icd
