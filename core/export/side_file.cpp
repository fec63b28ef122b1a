#include "core/export/side_file.h"

#include "core/base/error.h"
#include "core/run/run_check.h"
#include "core/platform/files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <filesystem>

namespace icd {
namespace {

constexpr const char* sideFormatName = "icd-export";
constexpr int sideFormatVersion = 1;
constexpr std::array<std::string_view, 4> kindNames{"number", "date", "datetime", "category"};

QString toQt(std::string_view text)
{
    return QString::fromUtf8(text);
}

std::string textOf(const QJsonValue& value)
{
    return value.toString().toStdString();
}

std::vector<std::string> textsOf(const QJsonValue& array)
{
    std::vector<std::string> texts;
    for (const auto& item : array.toArray())
        texts.push_back(textOf(item));
    return texts;
}

template <typename Names>
int positionOf(const Names& names, const QJsonValue& name)
{
    const auto found = std::ranges::find(names, textOf(name));
    return name.isString() && found != names.end() ? static_cast<int>(found - names.begin()) : -1;
}

QJsonObject featureToJson(const Encoding& encoding, const FeatureEncoding& feature)
{
    QJsonObject json{{"name", toQt(encoding.columns[feature.column])},
                     {"kind", toQt(kindNames.at(static_cast<std::size_t>(feature.kind)))},
                     {"mean", feature.mean},
                     {"scale", feature.scale}};
    if (feature.isCategorical())
        json["categories"] = toJson(feature.categories);
    if (feature.missingCode >= 0)
        json["missing"] = toQt(feature.categories[feature.missingCode]);
    return json;
}

Encoding encodingFrom(const QJsonObject& json)
{
    Encoding encoding{textsOf(json["columns"]), 0, textsOf(json["classes"]), {}, {}};
    encoding.labelColumn = positionOf(encoding.columns, json["label"]);
    for (const auto& edge : json["class_edges"].toArray())
        encoding.classEdges.push_back(edge.toDouble());
    bool isSound = encoding.labelColumn >= 0 && !encoding.classes.empty() &&
                   (encoding.classEdges.empty() || encoding.classEdges.size() + 1 == encoding.classes.size());
    for (const auto& item : json["features"].toArray()) {
        const QJsonObject entry = item.toObject();
        const int kind = positionOf(kindNames, entry["kind"]);
        FeatureEncoding feature{positionOf(encoding.columns, entry["name"]), static_cast<ValueKind>(std::max(0, kind)),
                                entry["mean"].toDouble(std::nan("")), entry["scale"].toDouble(),
                                textsOf(entry["categories"])};
        feature.missingCode = positionOf(feature.categories, entry["missing"]);
        isSound = isSound && kind >= 0 && isConsistent(feature, static_cast<int>(encoding.columns.size()));
        encoding.features.push_back(std::move(feature));
    }
    return isSound ? encoding : Encoding();
}

} // namespace

std::string sideFilePath(const std::string& csvPath)
{
    std::filesystem::path path(csvPath);
    const bool isCsv = toQt(path.extension().string()).compare(u".csv", Qt::CaseInsensitive) == 0;
    return (isCsv ? path.replace_extension() : path).string() + ".icd.json";
}

std::string sideFileText(const SideFile& side, QJsonObject record)
{
    const Encoding& encoding = side.encoding;
    QJsonArray features;
    for (const FeatureEncoding& feature : encoding.features)
        features.append(featureToJson(encoding, feature));
    record["format"] = sideFormatName;
    record["version"] = sideFormatVersion;
    record["table_sha256"] = toQt(side.tableSha256);
    record["model"] = toQt(side.model);
    record["model_sha256"] = toQt(side.modelSha256);
    record["columns"] = toJson(encoding.columns);
    record["label"] = toQt(encoding.columns[encoding.labelColumn]);
    record["classes"] = toJson(encoding.classes);
    record["features"] = features;
    record["tuning"] = toJson(side.tuning);
    QJsonArray edges;
    std::ranges::copy(encoding.classEdges, std::back_inserter(edges));
    if (!edges.isEmpty())
        record["class_edges"] = edges;
    return QJsonDocument(record).toJson().toStdString();
}

SideFile readSideFile(const std::string& path)
{
    const QJsonObject json = QJsonDocument::fromJson(QByteArray::fromStdString(readFile(path, 256 << 20))).object();
    const int version = json["version"].toInt();
    if (version > sideFormatVersion)
        throw InputError(concat(path, " has format version ", version, "; open it with a newer ICD Explorer."));
    Encoding encoding = encodingFrom(json);
    std::optional<DetachedTuning> tuning =
        tuningFrom(json["tuning"].toObject(), static_cast<int>(encoding.features.size()),
                   static_cast<int>(encoding.classes.size()));
    if (textOf(json["format"]) != sideFormatName || version < 1 || encoding.features.empty() || !tuning)
        throw InputError(path + " is damaged, or is not an export's side file; restore it, or export again.");
    return {std::move(encoding), textOf(json["model"]), textOf(json["model_sha256"]), textOf(json["table_sha256"]),
            std::move(*tuning)};
}

QJsonObject toJson(const Scores& scores)
{
    return {{"auc", scores.auc}, {"f1", scores.f1}, {"accuracy", scores.accuracy}};
}

QJsonArray toJson(const std::vector<std::string>& texts)
{
    QJsonArray array;
    for (const std::string& text : texts)
        array.append(toQt(text));
    return array;
}

} // namespace icd
