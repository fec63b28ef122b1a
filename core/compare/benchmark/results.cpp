#include "core/compare/benchmark/results.h"

#include "core/base/metrics/scores_json.h"
#include "core/base/platform/files.h"

#include <set>

namespace icd {
namespace {

constexpr const char* resultsFormatName = "icd-benchmark";
constexpr int resultsFormatVersion = 2; // Only results with a numeric label need it.

Json tableToJson(const TableResult& table)
{
    Json learners = Json::object();
    for (const auto& [name, result] : table.learners)
        learners[name] = result ? toJson(*result) : Json();
    return {{"name", table.name},
            {"sha256", table.sha256},
            {"model", table.model},
            {"model_sha256", table.modelSha256},
            {"training_rows", table.trainingRows},
            {"features", table.features},
            {"classes", table.classes},
            {"points", table.points},
            {"guards_against_leaks", table.guardsAgainstLeaks},
            {"split_version", table.splitVersion},
            {"learners", learners}};
}

TableResult tableFrom(const Json& json)
{
    TableResult table{json.at("name"),          json.at("sha256"),   json.at("model"),   json.at("model_sha256"),
                      json.at("training_rows"), json.at("features"), json.at("classes"), json.at("points")};
    table.guardsAgainstLeaks = json.value("guards_against_leaks", false);
    table.splitVersion = json.value("split_version", 1);
    requireFit(!table.name.empty() && table.name.find('/') == std::string::npos && table.trainingRows > 0);
    for (const auto& entry : json.at("learners").items()) {
        const Json& scores = entry.value();
        const auto number = [&](const char* key) {
            return scores.contains(key) && scores[key].is_number() ? scores[key].get<double>() : std::nan("");
        };
        std::optional<LearnerResult>& result = table.learners[entry.key()];
        if (!scores.is_object())
            continue;
        result = {Scores::none(table.task()), number("seconds")};
        for (const Metric& metric : result->scores.metrics())
            result->scores.set(metric, number(metric.key));
    }
    return table;
}

} // namespace

const LearnerResult* TableResult::resultOf(const std::string& learner) const
{
    const auto found = learners.find(learner);
    return found != learners.end() && found->second ? &*found->second : nullptr;
}

Task BenchmarkResults::task() const
{
    return std::ranges::count(tables, Task::Regression, &TableResult::task) > 0 ? Task::Regression
                                                                                : Task::Classification;
}

std::vector<BenchmarkResults> BenchmarkResults::byTask() const
{
    std::vector<BenchmarkResults> parts(2, {settings});
    for (const TableResult& table : tables)
        parts[static_cast<std::size_t>(table.task())].tables.push_back(table);
    std::erase_if(parts, [](const BenchmarkResults& part) { return part.tables.empty(); });
    return parts;
}

std::vector<std::string> BenchmarkResults::learnerNames() const
{
    std::set<std::string> scored;
    for (const TableResult& table : tables) {
        for (const auto& [name, result] : table.learners) {
            if (result)
                scored.insert(name);
        }
    }
    std::vector<std::string> names;
    for (const Learner& learner : learners()) {
        if (scored.erase(learner.name) > 0)
            names.push_back(learner.name);
    }
    names.insert(names.end(), scored.begin(), scored.end());
    return names;
}

std::string resultsText(const BenchmarkResults& results)
{
    Json tables = Json::array();
    std::ranges::transform(results.tables, std::back_inserter(tables), tableToJson);
    return jsonText({{"format", resultsFormatName},
                     {"version", results.task() == Task::Regression ? resultsFormatVersion : 1},
                     {"settings", results.settings},
                     {"tables", tables}});
}

BenchmarkResults readResults(const std::string& path)
{
    const Json json = parseJson(readFile(path, 64 << 20));
    const Note damaged{"damaged-results", path + " is damaged, or does not hold results of icd benchmark",
                       "choose a results.json that it wrote"};
    try {
        const int version = json.at("version");
        requireFit(json.at("format") == resultsFormatName && version >= 1);
        if (version > resultsFormatVersion)
            throw InputError("newer-format", fmt::format("{} has format version {}", path, version),
                             "open it with a newer ICD Explorer");
        BenchmarkResults results{json.value("settings", "")};
        for (const Json& table : json.at("tables"))
            results.tables.push_back(tableFrom(table));
        requireFit(!results.tables.empty());
        return results;
    } catch (const Json::exception&) {
        throw InputError(damaged);
    } catch (const BadContents&) {
        throw InputError(damaged);
    }
}

Json toJson(const LearnerResult& result)
{
    Json json = toJson(result.scores);
    json["seconds"] = result.seconds;
    return json;
}

} // namespace icd
