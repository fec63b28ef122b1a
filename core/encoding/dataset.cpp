#include "core/encoding/dataset.h"

#include "core/base/random.h"
#include "core/metrics/relevance.h"
#include "core/interpreting/interpret.h"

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
    data.notes.push_back(concat("The table has ", features.size(), " features and the model takes ", limit,
                                ", so only those that tell most about the label are used (--ignore lets you choose): ",
                                listed(names, names.size()), "."));
    features = std::move(kept);
}

} // namespace

void Dataset::encode()
{
    training = encodeRows(*table, encoding, split.training);
    validation = encodeRows(*table, encoding, split.validation);
    test = encodeRows(*table, encoding, split.test);
}

Split splitRows(const Table& table, std::uint64_t seed)
{
    std::vector<std::vector<int>> rowsOfClass(table.classes().size());
    for (int row = 0; row < table.rows; ++row)
        rowsOfClass[(*table.label().codes)[row]].push_back(row);

    Random random(seed, Stream::Split);
    Split split;
    for (std::vector<int>& rows : rowsOfClass) {
        random.shuffle(rows);
        const std::size_t tenth = std::max<std::size_t>(1, (rows.size() + 5) / 10);
        for (std::size_t place = 0; place < rows.size(); ++place)
            (place < tenth ? split.test : place < 2 * tenth ? split.validation : split.training).push_back(rows[place]);
    }
    for (std::vector<int>* part : {&split.training, &split.validation, &split.test})
        random.shuffle(*part);
    return split;
}

void checkDistillable(const Table& table, int maxClasses)
{
    const std::string label = "The label " + inQuotes(table.label().name);
    const std::vector<int> sizes = table.classSizes();
    if (sizes.size() < 2)
        throw InputError(concat(label, " has only one class, ", inQuotes(table.classes()[0]),
                                "; choose a column with two or more, with --label."));
    if (std::ssize(sizes) > maxClasses) {
        throw InputError(concat(label, " has ", sizes.size(), " classes, but the model takes at most ", maxClasses,
                                "; ",
                                labelNeedsQuantiles(table) ? "cut it into quantile classes with --bins N"
                                                           : "leave out rare classes with --min-class-rows N",
                                ", or choose another column with --label."));
    }
    const auto smallest = std::ranges::min_element(sizes);
    if (*smallest < minRowsPerClass && labelNeedsQuantiles(table)) {
        throw InputError(
            concat(label, " has ", sizes.size(), " numeric values, some in fewer than ", minRowsPerClass,
                   " rows; cut it into quantile classes with --bins N, or choose another column with --label."));
    }
    if (*smallest < minRowsPerClass) {
        throw InputError(concat("The class ", inQuotes(table.classes()[smallest - sizes.begin()]), " has only ",
                                counted(*smallest, "row"),
                                ", too few to split into training, validation and test rows; add some, or leave it out "
                                "with --min-class-rows ",
                                minRowsPerClass, "."));
    }
    if (table.countFeatures() == 0)
        throw InputError(table.name + " has no feature to learn from, since every other column is ignored; bring one "
                                      "back with --numeric or --categorical.");
}

Dataset makeDataset(std::shared_ptr<const Table> table, std::uint64_t seed, const ModelInfo& model)
{
    checkDistillable(*table, model.maxClasses);
    Dataset data{std::move(table), {}, {}, {}};
    data.split = splitRows(*data.table, seed);
    data.encoding = fitEncoding(*data.table, data.split.training, data.notes);
    if (data.encoding.features.empty())
        throw InputError("Every feature of " + data.table->name +
                         " is constant in the training rows; use a table with more rows.");
    if (std::ssize(data.encoding.features) > model.maxFeatures)
        keepMostInformative(data, model.maxFeatures);
    data.encode();
    return data;
}

} // namespace icd
