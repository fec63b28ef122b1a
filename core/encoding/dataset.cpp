#include "core/encoding/dataset.h"

#include "core/interpreting/interpret.h"
#include "core/metrics/relevance.h"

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
    data.notes.push_back(
        {"features-chosen",
         concat("The table has ", features.size(), " features and the model takes ", limit,
                ", so only those that tell most about the label are used: ", listed(names, names.size())),
         {"{} lets you choose", {Setting::Ignore}}});
    features = std::move(kept);
}

} // namespace

void Dataset::encode()
{
    training = encodeRows(*table, encoding, split.training);
    validation = encodeRows(*table, encoding, split.validation);
    test = encodeRows(*table, encoding, split.test);
}

void checkDistillable(const Table& table, int maxClasses, int leastClassRows)
{
    const std::string& name = table.label().name;
    const std::string label = "The label " + inQuotes(name);
    const std::vector<int> sizes = table.classSizes();
    const Remedy quantiles("cut it into quantile classes with {}, or choose another column with {}",
                           {{Setting::Bins, "N"}, Setting::Label});
    if (sizes.size() < 2)
        throw InputError("one-class", concat(label, " has only one class, ", inQuotes(table.classes()[0])),
                         {"choose a column with two or more, with {}", {Setting::Label}}, name);
    if (std::ssize(sizes) > maxClasses) {
        const Remedy fewer("leave out rare classes with {}, or choose another column with {}",
                           {{Setting::MinClassRows, "N"}, Setting::Label});
        throw InputError("too-many-classes",
                         concat(label, " has ", sizes.size(), " classes, but the model takes at most ", maxClasses),
                         labelNeedsQuantiles(table) ? quantiles : fewer, name);
    }
    const auto smallest = std::ranges::min_element(sizes);
    if (*smallest < leastClassRows && labelNeedsQuantiles(table))
        throw InputError(
            "numeric-label",
            concat(label, " has ", sizes.size(), " numeric values, some in fewer than ", leastClassRows, " rows"),
            quantiles, name);
    if (*smallest < leastClassRows) {
        throw InputError(
            "rare-classes",
            concat("The class ", inQuotes(table.classes()[smallest - sizes.begin()]), " has only ",
                   counted(*smallest, "row"), ", too few to split into training, validation and test rows"),
            {"add some, or leave it out with {}", {{Setting::MinClassRows, concat(leastClassRows)}}}, name);
    }
    if (table.countFeatures() == 0)
        throw InputError("no-features",
                         table.name + " has no feature to learn from, since every other column is ignored",
                         {"bring one back with {} or {}", {Setting::Numeric, Setting::Categorical}});
}

Dataset makeDataset(std::shared_ptr<const Table> table, std::uint64_t seed, const ModelInfo& model,
                    const std::optional<Split>& given, const StopToken& stop)
{
    checkDistillable(*table, model.maxClasses, given ? 1 : minRowsPerClass);
    Dataset data{std::move(table), {}, {}, {}};
    data.split = given ? adoptSplit(*data.table, *given, seed) : splitRows(*data.table, seed);
    data.encoding = fitEncoding(*data.table, data.split.training, data.notes, stop);
    if (data.encoding.features.empty())
        throw InputError("no-features", "Every feature of " + data.table->name + " is constant in the training rows",
                         "use a table with more rows");
    if (std::ssize(data.encoding.features) > model.maxFeatures)
        keepMostInformative(data, model.maxFeatures);
    stop.check();
    data.encode();
    return data;
}

} // namespace icd
