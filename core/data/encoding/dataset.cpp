#include "core/data/encoding/dataset.h"

#include "core/base/metrics/relevance.h"
#include "core/base/random.h"
#include "core/data/encoding/cell_rules.h"
#include "core/data/encoding/informative_missing.h"
#include "core/data/encoding/leaks.h"
#include "core/data/encoding/queries.h"
#include "core/data/encoding/target_encoding.h"
#include "core/data/interpreting/interpret.h"

#include <algorithm>

namespace icd {
namespace {

void keepMostInformative(Dataset& data, int limit)
{
    std::vector<FeatureEncoding>& features = data.encoding.features;
    const auto sampleEnd =
        data.split.training.begin() + std::min<std::ptrdiff_t>(20'000, std::ssize(data.split.training));
    std::vector<int> ranked =
        columnsByRelevance(encodeRows(*data.table, data.encoding, {data.split.training.begin(), sampleEnd}));
    ranked.resize(limit);
    std::ranges::sort(ranked);
    std::vector<std::string> names;
    std::vector<FeatureEncoding> kept;
    for (const int feature : ranked) {
        names.push_back(data.encoding.featureName(feature));
        kept.push_back(features[feature]);
    }
    data.notes.push_back({"features-chosen",
                          fmt::format("The table has {} features and the model takes {}, so only those that tell most "
                                      "about the label are used: {}",
                                      features.size(), limit, listed(names, names.size())),
                          {"{} lets you choose", {Setting::Ignore}}});
    features = std::move(kept);
}

void fitFeatures(Dataset& data, const ModelInfo& model, bool listsAll, const StopToken& stop)
{
    Table table = *data.table;
    if (!data.group.empty()) // New groups are what the test rows stand for, and their names say nothing.
        table.columns[findColumn(table, data.group)].role = Role::Ignored;
    data.encoding = fitEncoding(table, data.split.training, data.notes, stop, listsAll);
    if (data.encoding.features.empty())
        throw InputError("no-features", "Every feature of " + table.name + " is constant in the training rows",
                         "use a table with more rows");
    if (std::ssize(data.encoding.features) > model.maxFeatures)
        keepMostInformative(data, model.maxFeatures);
}

/// As other programs number them.
void putCategoriesInOrder(Dataset& data)
{
    for (FeatureEncoding& feature : data.encoding.features) {
        const Column& column = data.table->columns[feature.column];
        if (!feature.isCategorical())
            continue;
        feature.categories = column.categories;
        feature.missingCode = column.missingCode;
        feature.mean = static_cast<double>(column.categories.size() - 1) / 2;
    }
}

/// Those of its rows that have a known class, in random order.
LabelledRows readTestRows(const SplitRule& rule, const Encoding& encoding, Notes& notes)
{
    const Sheet& sheet = *rule.test;
    sheet.column(encoding.columns[encoding.labelColumn]);
    QueryReader reader(encoding, rule.testChoices);
    const LabelledRows all = reader.rows(sheet);
    std::vector<int> known = indices(all.size());
    const std::size_t unknown = std::erase_if(known, [&](int row) { return all.labels.stratum(row) < 0; });
    if (known.empty())
        throw InputError("no-labelled-rows",
                         sheet.name + (encoding.isRegression() ? " has no row with a number as its label"
                                                               : " has no row with one of the table's classes"),
                         "choose other test rows");
    for (const Note& note : reader.notes())
        notes.push_back({note.code, "In the test rows: " + note.cause, note.remedy, note.column, note.line});
    if (unknown > 0)
        notes.push_back(
            {"unlabelled-rows", fmt::format("Left out {}{}", counted(static_cast<int>(unknown), "test row"),
                                            encoding.isRegression() ? " with no label" : " with no known class")});
    Random(0, Stream::Split).shuffle(known);
    return all.pick(known);
}

void requireEveryClassInTraining(const Dataset& data)
{
    for (int label = 0; label < data.training.labels.classCount(); ++label) {
        if (std::ranges::count(data.training.labels.classes(), label) == 0)
            throw InputError("class-without-rows",
                             fmt::format("The split leaves the class {} with no training row",
                                         inQuotes(data.encoding.strata[label])),
                             "split the rows another way, or leave that class out");
    }
}

void checkClasses(const Table& table, int maxClasses, int leastClassRows)
{
    const std::string& name = table.label().name;
    const std::string label = "The label " + inQuotes(name);
    const std::vector<int> sizes = table.classSizes();
    const Remedy quantiles(
        "predict it as a number with {}, cut it into quantile classes with {}, or choose another column with {}",
        {{Setting::Task, "regression"}, {Setting::Bins, "N"}, Setting::Label});
    if (sizes.size() < 2)
        throw InputError("one-class", fmt::format("{} has only one class, {}", label, inQuotes(table.classes()[0])),
                         {"choose a column with two or more, with {}", {Setting::Label}}, name);
    if (std::ssize(sizes) > maxClasses) {
        const Remedy fewer("leave out rare classes with {}, or choose another column with {}",
                           {{Setting::MinClassRows, "N"}, Setting::Label});
        throw InputError(
            "too-many-classes",
            fmt::format("{} has {} classes, but the model takes at most {}", label, sizes.size(), maxClasses),
            labelNeedsQuantiles(table) ? quantiles : fewer, name);
    }
    const auto smallest = std::ranges::min_element(sizes);
    if (*smallest < leastClassRows && labelNeedsQuantiles(table))
        throw InputError(
            "numeric-label",
            fmt::format("{} has {} numeric values, some in fewer than {} rows", label, sizes.size(), leastClassRows),
            quantiles, name);
    if (*smallest < leastClassRows) {
        throw InputError(
            "rare-classes",
            fmt::format("The class {} has only {}, too few to split into training, validation and test rows",
                        inQuotes(table.classes()[smallest - sizes.begin()]), counted(*smallest, "row")),
            {"add some, or leave it out with {}", {{Setting::MinClassRows, fmt::to_string(leastClassRows)}}}, name);
    }
}

} // namespace

void Dataset::encode()
{
    training = withoutOutliers(encodeRows(*table, encoding, split.training), encoding);
    validation = withoutOutliers(encodeRows(*table, encoding, split.validation), encoding);
    test = ownTest ? *ownTest : encodeRows(*table, encoding, split.test);
    crossFittedTraining = crossFits ? crossFitted(training, *table, encoding, split.training) : std::nullopt;
    if (synthetic)
        learningAndSynthetic = learning().followedBy(*synthetic);
}

Copula Dataset::copula() const
{
    if (!synthetic)
        return Copula::of(training);
    const double realShare = table->rows / static_cast<double>(sourceRows());
    const double rows = std::min(training.size() / realShare, synthetic->size() / (1 - realShare));
    const LabelledRows both = training.head(static_cast<int>(std::ceil(rows * realShare)))
                                  .followedBy(synthetic->head(static_cast<int>(std::ceil(rows * (1 - realShare)))));
    std::vector<int> order = indices(both.size());
    Random(0, Stream::Synthetic).shuffle(order);
    return Copula::of(both.pick(order));
}

void checkDistillable(const Table& table, int maxClasses, int leastClassRows)
{
    if (!table.isRegression())
        checkClasses(table, maxClasses, leastClassRows);
    if (table.countFeatures() == 0)
        throw InputError("no-features",
                         table.name + " has no feature to learn from, since every other column is ignored",
                         {"bring one back with {} or {}", {Setting::Numeric, Setting::Categorical}});
}

Dataset makeDataset(std::shared_ptr<const Table> table, std::uint64_t seed, const ModelInfo& model,
                    const DatasetOptions& options, const StopToken& stop)
{
    checkDistillable(*table, model.maxClasses, options.given || options.keepsRareClasses ? 1 : minRowsPerClass);
    const SplitRule& rule = options.rule;
    const auto nameOf = [&](const std::string& given) {
        return given.empty() ? "" : table->columns[findColumn(*table, given)].name;
    };
    Dataset data{table, {}, {}, {}, nameOf(rule.group), nameOf(rule.order)};
    data.crossFits = options.guardsAgainstLeaks && !model.isForeign();
    if (data.group == table->label().name || data.order == table->label().name)
        throw InputError("bad-split", "The rows cannot be split by their label", "choose another column",
                         table->label().name);
    data.split = options.given ? adoptSplit(*table, *options.given, seed)
                               : splitRows(*table, seed, rule, options.guardsAgainstLeaks, data.notes);
    fitFeatures(data, model, options.coversAllRows, stop);
    if (options.realCells && (options.evenIfDrawable || data.encoding.features.size() > 2))
        addCellRules(data.encoding, *table, options.coversAllRows ? indices(table->rows) : data.split.training, stop);
    if (model.isForeign())
        putCategoriesInOrder(data);
    else
        setInformativeMissingApart(data.encoding, *table, data.split, data.notes);
    if (rule.test)
        data.ownTest = readTestRows(rule, data.encoding, data.notes);
    data.encode();
    requireEveryClassInTraining(data);
    if (!options.given)
        append(data.notes, findLeaks(data, stop));
    return data;
}

Dataset withSplit(const Dataset& data, Split split)
{
    Dataset other{data.table,     std::move(split), data.encoding, {}, data.group, data.order, data.ownTest,
                  data.crossFits, data.unseenRows,  data.synthetic};
    other.encode();
    return other;
}

Dataset withAllRows(const Dataset& data)
{
    Split whole{data.split.training, data.split.validation, {}};
    for (const std::vector<int>* part : {&data.split.validation, &data.split.test})
        whole.training.insert(whole.training.end(), part->begin(), part->end());
    Random(0, Stream::Split).shuffle(whole.training);
    return withSplit(data, std::move(whole));
}

} // namespace icd
