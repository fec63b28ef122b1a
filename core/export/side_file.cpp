#include "core/export/side_file.h"

#include "core/export/decision_text.h"
#include "core/run/run_check.h"

namespace icd {
namespace {

constexpr const char* sideFormatName = "icd-export";
constexpr int sideFormatVersion = 2;
constexpr std::array<std::string_view, 4> kindNames{"number", "date", "datetime", "category"};

int positionOf(const auto& names, const Json& name)
{
    const auto found = std::ranges::find(names, name.get<std::string>());
    requireFit(found != names.end());
    return static_cast<int>(found - names.begin());
}

Json featureToJson(const Encoding& encoding, const FeatureEncoding& feature)
{
    Json json{{"name", encoding.columns[feature.column]},
              {"kind", kindNames.at(static_cast<std::size_t>(feature.kind))},
              {"mean", feature.mean},
              {"scale", feature.scale}};
    if (feature.isCategorical())
        json["categories"] = feature.categories;
    if (feature.missingCode >= 0)
        json["missing"] = feature.categories[feature.missingCode];
    return json;
}

Encoding encodingFrom(const Json& json)
{
    Encoding encoding{json.at("columns"), 0, json.at("classes"), json.value("class_edges", std::vector<double>()), {}};
    encoding.labelColumn = positionOf(encoding.columns, json.at("label"));
    for (const Json& entry : json.at("features")) {
        FeatureEncoding feature{positionOf(encoding.columns, entry.at("name")),
                                static_cast<ValueKind>(positionOf(kindNames, entry.at("kind"))), entry.at("mean"),
                                entry.at("scale"), entry.value("categories", std::vector<std::string>())};
        feature.missingCode = entry.contains("missing") ? positionOf(feature.categories, entry["missing"]) : -1;
        const bool isFresh = feature.column != encoding.labelColumn &&
                             std::ranges::count(encoding.features, feature.column, &FeatureEncoding::column) == 0;
        requireFit(isFresh && isConsistent(feature, static_cast<int>(encoding.columns.size())));
        encoding.features.push_back(std::move(feature));
    }
    requireFit(!encoding.features.empty() && !encoding.classes.empty() &&
               (encoding.classEdges.empty() || encoding.classEdges.size() + 1 == encoding.classes.size()));
    return encoding;
}

} // namespace

std::string sideFileText(const SideFile& side, Json record)
{
    const Encoding& encoding = side.encoding;
    for (const FeatureEncoding& feature : encoding.features)
        record["features"].push_back(featureToJson(encoding, feature));
    record["format"] = sideFormatName;
    // Version 1 has no decision. A release that knows no other must refuse one, rather than predict without it.
    record["version"] = side.decision.isPlain() ? 1 : sideFormatVersion;
    if (!side.decision.isPlain())
        record["decision"] = decisionToJson(side.decision, encoding.classes);
    record["table_sha256"] = side.tableSha256;
    record["model"] = side.model.name;
    record["model_sha256"] = side.model.sha256;
    record["columns"] = encoding.columns;
    record["label"] = encoding.columns[encoding.labelColumn];
    record["classes"] = encoding.classes;
    record["tuning"] = toJson(side.tuning);
    if (!side.writtenTable.empty())
        record["written_table"] = side.writtenTable;
    if (!encoding.classEdges.empty())
        record["class_edges"] = encoding.classEdges;
    return jsonText(record);
}

SideFile parseSideFile(std::string_view text, const std::string& path)
{
    const Note damaged{"damaged-side-file", path + " is damaged, or is not an export's side file",
                       "restore it, or export again"};
    try {
        const Json json = parseJson(text);
        const int version = json.at("version");
        if (version > sideFormatVersion)
            throw InputError("newer-format", concat(path, " has format version ", version),
                             "open it with a newer ICD Explorer");
        requireFit(json.at("format") == sideFormatName && version >= 1);
        const Encoding encoding = encodingFrom(json);
        return {encoding,
                {json.value("model", ""), json.value("model_sha256", "")},
                json.value("table_sha256", ""),
                tuningFrom(json.at("tuning"), static_cast<int>(encoding.features.size()),
                           static_cast<int>(encoding.classes.size())),
                json.value("written_table", ""),
                decisionFrom(json.value("decision", Json()), encoding.classes)};
    } catch (const Json::exception&) {
        throw InputError(damaged);
    } catch (const BadContents&) {
        throw InputError(damaged);
    }
}

} // namespace icd
