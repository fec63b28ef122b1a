#include "core/benchmark/results.h"

#include "core/export/side_file.h"
#include "core/platform/files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <set>

namespace icd {
namespace {

constexpr const char* resultsFormatName = "icd-benchmark";
constexpr int resultsFormatVersion = 1;

constexpr std::array<std::pair<const char*, std::string TableResult::*>, 4> tableTexts{
    {{"name", &TableResult::name},
     {"sha256", &TableResult::sha256},
     {"model", &TableResult::model},
     {"model_sha256", &TableResult::modelSha256}}};
constexpr std::array<std::pair<const char*, int TableResult::*>, 4> tableCounts{
    {{"training_rows", &TableResult::trainingRows},
     {"features", &TableResult::features},
     {"classes", &TableResult::classes},
     {"points", &TableResult::points}}};

QJsonObject tableToJson(const TableResult& table)
{
    QJsonObject learners;
    for (const auto& [name, result] : table.learners)
        learners[QString::fromStdString(name)] = result ? toJson(*result) : QJsonValue();
    QJsonObject json{{"learners", learners}};
    for (const auto& [key, member] : tableTexts)
        json[key] = QString::fromStdString(table.*member);
    for (const auto& [key, member] : tableCounts)
        json[key] = table.*member;
    return json;
}

TableResult tableFrom(const QJsonObject& json)
{
    TableResult table;
    for (const auto& [key, member] : tableTexts)
        table.*member = json[key].toString().toStdString();
    for (const auto& [key, member] : tableCounts)
        table.*member = json[key].toInt();
    const QJsonObject learners = json["learners"].toObject();
    for (auto entry = learners.begin(); entry != learners.end(); ++entry) {
        const auto number = [&](const char* key) { return entry->toObject().value(key).toDouble(std::nan("")); };
        std::optional<LearnerResult>& result = table.learners[entry.key().toStdString()];
        if (entry->isObject())
            result = {{.auc = number("auc"), .f1 = number("f1"), .accuracy = number("accuracy"), .loss = std::nan("")},
                      number("seconds")};
    }
    return table;
}

} // namespace

const LearnerResult* TableResult::resultOf(const std::string& learner) const
{
    const auto found = learners.find(learner);
    return found != learners.end() && found->second ? &*found->second : nullptr;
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
    QJsonArray tables;
    std::ranges::transform(results.tables, std::back_inserter(tables), tableToJson);
    const QJsonObject json{{"format", resultsFormatName},
                           {"version", resultsFormatVersion},
                           {"settings", QString::fromStdString(results.settings)},
                           {"tables", tables}};
    return QJsonDocument(json).toJson().toStdString();
}

BenchmarkResults readResults(const std::string& path)
{
    const QJsonObject json = QJsonDocument::fromJson(QByteArray::fromStdString(readFile(path, 64 << 20))).object();
    const bool isOurs = json["format"] == resultsFormatName;
    const int version = json["version"].toInt();
    if (isOurs && version > resultsFormatVersion)
        throw InputError(concat(path, " has format version ", version, "; open it with a newer ICD Explorer."));
    BenchmarkResults results{json["settings"].toString().toStdString()};
    for (const auto& table : json["tables"].toArray())
        results.tables.push_back(tableFrom(table.toObject()));
    const auto isSound = [](const TableResult& table) {
        return !table.name.empty() && table.name.find('/') == std::string::npos && table.trainingRows > 0;
    };
    if (!isOurs || version < 1 || results.tables.empty() || !std::ranges::all_of(results.tables, isSound))
        throw InputError(
            path + " is damaged, or does not hold results of icd benchmark; choose a results.json that it wrote.");
    return results;
}

QJsonObject toJson(const LearnerResult& result)
{
    QJsonObject json = toJson(result.scores);
    json["seconds"] = result.seconds;
    return json;
}

} // namespace icd
