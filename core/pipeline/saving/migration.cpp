#include "core/pipeline/saving/migration.h"

#include "core/data/interpreting/column_builder.h"

namespace icd {
namespace {

/// Cells that encode to the same rows again. Only their encoded form was kept.
Sheet cellsOf(const LabelledRows& rows, Encoding encoding)
{
    for (FeatureEncoding& feature : encoding.features) { // Test rows need not have the training rows' values.
        feature.levels.clear();
        feature.oneHotGroup = -1;
    }
    encoding.label = encoding.isRegression() ? std::optional(encoding.predictedLabel()) : std::nullopt;
    Table table = decodeRows(rows, encoding);
    table.name = "the saved run's test rows";
    return sheetOf(table);
}

} // namespace

void recoverRequest(SavedRun& run)
{
    const Dataset& data = *run.data;
    const DistillSettings& settings = run.settings;
    const auto hasLevels = [](const FeatureEncoding& feature) { return !feature.levels.empty(); };
    const bool wouldHaveLevels = (settings.isGrouped || data.training.columns() > 2) &&
                                 !std::ranges::all_of(data.encoding.features, &FeatureEncoding::isCategorical);
    Request& request = run.request = {
        .source = !run.inputs.table          ? ""
                  : data.table->path.empty() ? data.table->name
                                             : data.table->path,
        .split = {data.group, data.order, data.ownTest ? unknownTestPath : ""},
        .model = run.model.name,
        .points = settings.choosesPoints || settings.chosePoints ? std::nullopt : std::optional(settings.points),
        .seed = settings.seed,
        .recipe = settings.recipe,
        .realistic = settings.isGrouped,
        .portable = settings.portable,
        .free = settings.isBest() && wouldHaveLevels && std::ranges::none_of(data.encoding.features, hasLevels),
        .randomStart = settings.randomStart,
        .allRows = false};
    for (const FittedContext& parent : run.inputs.parents ? *run.inputs.parents : std::vector<FittedContext>())
        request.parents.push_back(parent.name);
    if (data.ownTest)
        run.inputs.testRows = std::make_shared<const Sheet>(cellsOf(*data.ownTest, data.encoding));

    // What has its default is taken not to have been asked for.
    const auto askFor = [&](auto& wish, auto DistillSettings::* setting) {
        SavedRun sized = run;
        sized.request.points = settings.points;
        if (sized.requestedSettings(false).*setting != settings.*setting)
            wish = settings.*setting;
    };
    askFor(request.steps, &DistillSettings::steps);
    askFor(request.batch, &DistillSettings::batch);
    askFor(request.patience, &DistillSettings::patience);
    askFor(request.rate, &DistillSettings::rate);
    askFor(request.minutes, &DistillSettings::minutes);
}

} // namespace icd
