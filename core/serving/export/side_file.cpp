#include "core/serving/export/side_file.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/data/table/bands.h"
#include "core/serving/export/consistency.h"
#include "core/serving/export/decision_text.h"

namespace icd {
namespace {

constexpr const char* sideFormatName = "icd-export";
constexpr int sideFormatVersion = 4;
constexpr std::array<std::string_view, 5> kindNames{"number", "date", "datetime", "category", "time"};
constexpr std::array<std::string_view, 3> suffixNames{"units", "magnitudes", "durations"};
constexpr std::array<std::string_view, 2> dateOrderNames{"dmy", "mdy"};

int positionOf(const auto& names, const Json& name)
{
    const auto found = std::ranges::find(names, name.get<std::string>());
    requireFit(found != names.end());
    return static_cast<int>(found - names.begin());
}

/// Only what differs from a column that nothing is known about.
Json notationToJson(const Notation& notation)
{
    Json json = Json::object();
    if (!notation.missing.empty())
        json["missing"] = notation.missing;
    if (notation.dateOrder)
        json["dates"] = dateOrderNames.at(static_cast<std::size_t>(*notation.dateOrder));
    if (notation.decimalMark)
        json["decimal"] = notation.decimalMark == ',' ? "comma" : "point";
    if (notation.firstYear != Notation().firstYear)
        json["first_year"] = notation.firstYear;
    if (notation.digits > 0)
        json["digits"] = notation.digits;
    if (notation.dropsAbsurd)
        json["drops_absurd"] = true;
    if (notation.suffixes != Suffixes::Units)
        json["suffixes"] = suffixNames.at(static_cast<std::size_t>(notation.suffixes));
    return json;
}

Notation notationFrom(const Json& json)
{
    Notation notation{.missing = json.value("missing", std::vector<std::string>()),
                      .firstYear = json.value("first_year", Notation().firstYear),
                      .digits = json.value("digits", 0),
                      .dropsAbsurd = json.value("drops_absurd", false)};
    if (json.contains("suffixes"))
        notation.suffixes = static_cast<Suffixes>(positionOf(suffixNames, json["suffixes"]));
    if (json.contains("dates"))
        notation.dateOrder = static_cast<DateOrder>(positionOf(dateOrderNames, json["dates"]));
    if (json.contains("decimal"))
        notation.decimalMark = json["decimal"] == "comma" ? ',' : '.';
    return notation;
}

Json featureToJson(const Encoding& encoding, const FeatureEncoding& feature)
{
    Json json{{"name", encoding.columns[feature.column]},
              {"kind", kindNames.at(static_cast<std::size_t>(feature.kind))},
              {"mean", feature.mean},
              {"scale", feature.scale},
              {"reading", notationToJson(feature.notation)},
              {"gap_share", roundedTo(feature.missingShare, 2)}};
    if (feature.part != DatePart::Whole)
        json["part"] = datePartNames.at(static_cast<std::size_t>(feature.part));
    if (!feature.plausible.empty())
        json["plausible"] = feature.plausible;
    if (feature.missingFill)
        json["gap_value"] = *feature.missingFill;
    if (feature.isCategorical())
        json["categories"] = feature.categories;
    if (feature.missingCode >= 0)
        json["missing"] = feature.categories[feature.missingCode];
    if (feature.pooledCode >= 0)
        json.update({{"pooled", feature.categories[feature.pooledCode]}, {"pooled_share", feature.pooledShare}});
    return json;
}

FeatureEncoding featureFrom(const Json& entry, const Encoding& encoding)
{
    FeatureEncoding feature{positionOf(encoding.columns, entry.at("name")),
                            static_cast<ValueKind>(positionOf(kindNames, entry.at("kind"))), entry.at("mean"),
                            entry.at("scale"), entry.value("categories", std::vector<std::string>())};
    feature.missingCode = entry.contains("missing") ? positionOf(feature.categories, entry["missing"]) : -1;
    feature.pooledCode = entry.contains("pooled") ? positionOf(feature.categories, entry["pooled"]) : -1;
    feature.part = static_cast<DatePart>(positionOf(datePartNames, entry.value("part", Json("whole"))));
    feature.plausible = entry.value("plausible", std::vector<double>());
    feature.pooledShare = entry.value("pooled_share", 0.0);
    feature.notation = notationFrom(entry.value("reading", Json::object()));
    feature.missingShare = entry.value("gap_share", feature.missingCode >= 0 ? 0.5 : 0.0);
    if (entry.contains("gap_value"))
        feature.missingFill = entry["gap_value"].get<double>();
    requireFit(isConsistent(feature, static_cast<int>(encoding.columns.size())));
    return feature;
}

Encoding encodingFrom(const Json& json)
{
    Encoding encoding{json.at("columns"), 0, {}, {}, {}};
    encoding.labelColumn = positionOf(encoding.columns, json.at("label"));
    if (json.contains("numeric_label")) {
        const FeatureEncoding& label = encoding.label.emplace(featureFrom(json["numeric_label"], encoding));
        json.at("band_edges").get_to(encoding.classEdges);
        requireFit(!label.isCategorical() && label.column == encoding.labelColumn && !encoding.classEdges.empty());
        encoding.strata = bandNames(encoding.classEdges, label.kind);
    } else {
        json.at("classes").get_to(encoding.strata);
        encoding.classEdges = json.value("class_edges", std::vector<double>());
    }
    for (const Json& entry : json.at("features")) {
        FeatureEncoding feature = featureFrom(entry, encoding);
        // The parts of a date follow the whole.
        const auto earlier = std::ranges::count(encoding.features, feature.column, &FeatureEncoding::column);
        requireFit(feature.column != encoding.labelColumn && (earlier == 0) == (feature.part == DatePart::Whole));
        encoding.features.push_back(std::move(feature));
    }
    requireFit(!encoding.features.empty() && !encoding.strata.empty() &&
               (encoding.classEdges.empty() || encoding.classEdges.size() + 1 == encoding.strata.size()));
    return encoding;
}

Copula copulaFrom(const Json& json, const Encoding& encoding)
{
    const auto classes = static_cast<int>(encoding.strata.size());
    const auto columns = static_cast<int>(encoding.features.size());
    Copula copula{matrixFrom(json.at("shares"), classes), matrixFrom(json.at("quantiles"), columns),
                  matrixFrom(json.at("factors"), columns)};
    requireFit(copula.fits(classes, columns));
    return copula;
}

} // namespace

std::string sideFileText(const SideFile& side, Json record)
{
    const Encoding& encoding = side.encoding;
    for (const FeatureEncoding& feature : encoding.features)
        record["features"].push_back(featureToJson(encoding, feature));
    record["format"] = sideFormatName;
    // A release that knows only an earlier version must refuse what it would predict wrongly from, and need refuse
    // nothing else.
    const bool isNewer =
        !side.decision.isPlain() || std::ranges::any_of(encoding.features, [](const FeatureEncoding& own) {
            return own.missingFill || own.kind == ValueKind::Time;
        });
    const ContextParameters& parameters = side.parameters.parameters;
    const bool hasLatest = std::ranges::any_of(encoding.features, [](const FeatureEncoding& own) {
        return own.pooledCode >= 0 || own.part != DatePart::Whole || own.notation.suffixes != Suffixes::Units;
    });
    record["version"] = parameters.areForVote() || hasLatest || !parameters.labelRange.empty() ? 4
                        : encoding.isRegression()                                              ? 3
                        : isNewer                                                              ? 2
                                                                                               : 1;
    if (!side.decision.isPlain())
        record["decision"] = decisionToJson(side.decision, encoding.strata);
    record["table_sha256"] = side.tableSha256;
    record["model"] = side.model.name;
    record["model_sha256"] = side.model.sha256;
    record["columns"] = encoding.columns;
    record["label"] = encoding.columns[encoding.labelColumn];
    record["task"] = taskName(encoding.task());
    if (encoding.isRegression())
        record["numeric_label"] = featureToJson(encoding, *encoding.label);
    else
        record["classes"] = encoding.strata;
    record["tuning"] = toJson(side.parameters);
    if (side.copula)
        record["outline"] = {{"shares", matrixToJson(side.copula->shares)},
                             {"quantiles", matrixToJson(side.copula->quantiles)},
                             {"factors", matrixToJson(side.copula->factors)}};
    record["source_rows"] = side.sourceRows;
    record["min_group"] = side.minGroup;
    for (const Fingerprint& source : side.sources)
        record["sources"].push_back({{"rows", source.rows}, {"hash", source.hash}});
    if (!encoding.classEdges.empty())
        record[encoding.isRegression() ? "band_edges" : "class_edges"] = encoding.classEdges;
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
            throw InputError("newer-format", fmt::format("{} has format version {}", path, version),
                             "open it with a newer ICD Explorer");
        requireFit(json.at("format") == sideFormatName && version >= 1);
        const Encoding encoding = encodingFrom(json);
        std::vector<Fingerprint> sources;
        for (const Json& source : json.value("sources", Json::array()))
            sources.push_back({source.at("rows"), source.at("hash")});
        return {encoding,
                {json.value("model", ""), json.value("model_sha256", "")},
                json.value("table_sha256", ""),
                parametersFrom(json.at("tuning"), static_cast<int>(encoding.features.size()),
                               static_cast<int>(encoding.classes().size())),
                json.value("written_table", ""),
                encoding.isRegression() ? Decision() : decisionFrom(json.value("decision", Json()), encoding.strata),
                json.contains("outline") ? std::optional(copulaFrom(json["outline"], encoding)) : std::nullopt,
                json.contains("source_rows") && json["source_rows"].is_number_integer()
                    ? json["source_rows"].get<std::int64_t>()
                    : 0,
                json.value("min_group", 0),
                sources};
    } catch (const Json::exception&) {
        throw InputError(damaged);
    } catch (const BadContents&) {
        throw InputError(damaged);
    }
}

} // namespace icd
