#include "core/data/encoding/dataset.h"

#include "core/base/metrics/relevance.h"
#include "core/base/random.h"
#include "core/data/encoding/cell_rules.h"
#include "core/data/encoding/fitting.h"
#include "core/data/encoding/informative_missing.h"
#include "core/data/encoding/leaks.h"
#include "core/data/encoding/queries.h"
#include "core/data/encoding/target_encoding.h"
#include "core/data/interpreting/label_reading.h"
#include "core/data/interpreting/people.h"

#include <algorithm>
#include <set>
#include <unordered_map>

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
    std::erase_if(kept, [&, all = kept](const FeatureEncoding& own) {
        return std::ranges::find(all, own.column, &FeatureEncoding::column)->part != DatePart::Whole;
    });
    features = std::move(kept);
}

void fitFeatures(Dataset& data, const ModelInfo& model, const EncodingBasis& basis, const StopToken& stop)
{
    Table table = *data.table;
    if (!data.group.empty()) // New groups are what the test rows stand for, and their names say nothing.
        table.columns[findColumn(table, data.group)].role = Role::Ignored;
    data.encoding = fitEncoding(table, basis, data.notes, stop);
    if (data.encoding.features.empty() && data.minGroup > 1)
        throw InputError(
            "no-features",
            fmt::format(
                "No feature of {} varies among groups of {}, so nothing can be learnt without disclosing someone",
                table.name, data.minGroup),
            {"use a table with more rows, or for public data {}", {{Setting::MinGroup, "1"}}});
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
        if (!feature.isCategorical())
            continue;
        const std::vector<std::string> listed = feature.categories;
        const std::vector<std::string>& all = data.table->columns[feature.column].categories;
        const std::set<std::string> isListed(listed.begin(), listed.end());
        feature.categories.clear();
        std::ranges::copy_if(all, std::back_inserter(feature.categories),
                             [&](const std::string& name) { return data.minGroup == 1 || isListed.contains(name); });
        if (feature.pooledCode >= 0 && std::ranges::count(all, pooledCategoryName) == 0)
            feature.categories.emplace_back(pooledCategoryName);
        for (int* code : {&feature.missingCode, &feature.pooledCode}) {
            if (*code >= 0)
                *code =
                    static_cast<int>(std::ranges::find(feature.categories, listed[*code]) - feature.categories.begin());
        }
        feature.mean = static_cast<double>(feature.categories.size() - 1) / 2;
    }
}

/// They are weighed by the same column, if they have it.
ColumnChoices choicesForTestRows(const SplitRule& rule, const Table& table)
{
    ColumnChoices choices = rule.testChoices;
    choices.weight.clear();
    if (table.weightColumn >= 0 && rule.test->findColumn(table.columns[table.weightColumn].name))
        choices.weight = table.columns[table.weightColumn].name;
    return choices;
}

void veilRareClasses(Dataset& data, const EncodingBasis& basis)
{
    const Table& table = *data.table;
    std::vector<std::vector<int>> members(data.encoding.classes().size());
    for (std::size_t place = 0; place < basis.listedRows.size() && !members.empty(); ++place)
        members[(*table.label().codes)[basis.listedRows[place]]].push_back(basis.listedRows[place]);
    std::vector<std::string> names;
    for (int label = 0; label < std::ssize(members) && data.minGroup > 1; ++label) {
        if (basis.group->isMetBy(members[label]))
            continue;
        data.veiledClasses.push_back(label);
        names.push_back(table.classes()[label]);
    }
    if (!names.empty())
        data.notes.push_back({"classes-veiled",
                              fmt::format("Only the frequency is learnt of a class that fewer than {} share: {}",
                                          data.minGroup, listed(names)),
                              overruledBy({{Setting::MinGroup, "1"}})});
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

/// Empty if the rows have neither groups nor an order, or cannot be split by those.
std::optional<Dataset> splitByStructure(const Dataset& data, const Notes& leaks, std::uint64_t seed,
                                        const ModelInfo& model, DatasetOptions options, const StopToken& stop)
{
    const auto columnOf = [&](const char* code) {
        const auto found = std::ranges::find(leaks, code, &Note::code);
        return found == leaks.end() ? "" : found->column;
    };
    const std::string subject = subjectOf(*data.table, "", usualMinGroup);
    options.rule.group = subject.empty() ? columnOf("looks-grouped") : subject;
    options.rule.order = options.rule.group.empty() ? columnOf("looks-ordered") : "";
    const bool isGrouped = !options.rule.group.empty();
    if (!isGrouped && options.rule.order.empty())
        return {};
    try {
        Dataset honest = makeDataset(data.table, seed, model, options, stop);
        const std::string& column = isGrouped ? honest.group : honest.order;
        honest.notes.push_back(
            {isGrouped ? "split-by-group" : "split-by-time",
             fmt::format("Column {} {}", inQuotes(column),
                         isGrouped
                             ? "groups the rows, so it is no feature, and the scores are on groups that were held out"
                             : "orders the rows in time, so the scores are on the latest ones"),
             overruledBy({Setting::RandomSplit}), column});
        return honest;
    } catch (const InputError&) {
        return {};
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

    groupOfTraining = minGroupOf(*table, subject, minGroup).among(split.training);
    std::vector<int> lenders = indices(training.size());
    const auto isHidden = [&](int row) { return isVeiled(training.labels.stratum(row)); };
    if (!std::ranges::all_of(lenders, isHidden))
        std::erase_if(lenders, isHidden);
    Random random(0, Stream::Split, 3);
    veiledTraining = veiledClasses.empty() ? std::nullopt : std::optional(training);
    for (int row = 0; row < training.size() && veiledTraining; ++row) {
        if (isHidden(row))
            veiledTraining->features.row(row) =
                training.features.row(lenders[random.below(static_cast<int>(lenders.size()))]);
    }
    if (!synthetic)
        return;
    learningAndSynthetic = veiledTraining.value_or(training).followedBy(*synthetic);
    for (int row = 0; row < synthetic->size() && !subject.empty(); ++row)
        groupOfTraining.subjects.push_back(table->rows + row);
}

Copula Dataset::copula() const
{
    const LabelledRows real = veiledTraining.value_or(training).pick(
        groupOfTraining.onePerSubject(indices(std::min(100'000, training.size()))));
    if (!synthetic)
        return Copula::of(real, encoding, minGroup);
    const double realShare = table->rows / static_cast<double>(sourceRows());
    const double rows = std::min(real.size() / realShare, synthetic->size() / (1 - realShare));
    const LabelledRows both = real.head(static_cast<int>(std::ceil(rows * realShare)))
                                  .followedBy(synthetic->head(static_cast<int>(std::ceil(rows * (1 - realShare)))));
    std::vector<int> order = indices(both.size());
    Random(0, Stream::Synthetic).shuffle(order);
    return Copula::of(both.pick(order), encoding, minGroup);
}

MinGroup minGroupOf(const Table& table, const std::string& subject, int size)
{
    if (subject.empty())
        return {size};
    const Column& column = table.columns[findColumn(table, subject)];
    MinGroup group{size, indices(table.rows)};
    std::unordered_map<double, int> firstRows;
    for (int row = 0; row < table.rows; ++row) {
        const double value = column.codes ? (*column.codes)[row] : (*column.numbers)[row];
        if (!std::isnan(value) && (!column.codes || value != column.missingCode))
            group.subjects[row] = firstRows.try_emplace(value, row).first->second;
    }
    return group;
}

std::string subjectOf(const Table& table, const std::string& group, int minGroup)
{
    if (minGroup == 1)
        return "";
    // So few groups are sites or batches, and a group of them would be most of the table.
    if (!group.empty() && minGroupOf(table, group, 2 * minGroup).isMetBy(indices(table.rows)))
        return group;
    const int column = subjectColumnOf(table);
    return column < 0 ? "" : table.columns[column].name;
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
                               : splitRows(*table, seed, rule, options.keepsRepeats, data.notes);
    data.minGroup = options.minGroup.value_or(1);
    data.subject = options.subject ? *options.subject : subjectOf(*table, data.group, data.minGroup);
    const MinGroup group = minGroupOf(*table, data.subject, data.minGroup);
    const EncodingBasis basis{data.split.training, options.coversAllRows ? indices(table->rows) : data.split.training,
                              options.minGroup ? std::optional(group) : std::nullopt,
                              options.readsDateParts && !model.isForeign()};
    fitFeatures(data, model, basis, stop);
    veilRareClasses(data, basis);
    if (options.realCells && (options.evenIfDrawable || data.encoding.features.size() > 2))
        addCellRules(data.encoding, *table, basis.listedRows, stop);
    if (model.isForeign())
        putCategoriesInOrder(data);
    else
        setInformativeMissingApart(data.encoding, *table, data.split, group, data.notes);
    if (rule.test)
        data.ownTest = readTestRows(*rule.test, data.encoding, choicesForTestRows(rule, *table), data.notes);
    data.encode();
    requireEveryClassInTraining(data);
    if (options.given)
        return data;
    const Notes leaks = findLeaks(data, stop);
    if (options.findsStructure && rule.group.empty() && rule.order.empty() && !rule.test) {
        if (std::optional<Dataset> honest = splitByStructure(data, leaks, seed, model, options, stop))
            return std::move(*honest);
    }
    append(data.notes, leaks);
    return data;
}

Dataset withSplit(const Dataset& data, Split split)
{
    Dataset other{data.table,        std::move(split), data.encoding, {},
                  data.group,        data.order,       data.ownTest,  data.crossFits,
                  data.unseenRows,   data.synthetic,   data.minGroup, data.subject,
                  data.veiledClasses};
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
