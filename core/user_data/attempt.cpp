#include "core/user_data/attempt.h"

#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/base/platform/files.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

namespace icd {
namespace {

constexpr const char* attemptFormat = "icd-attempt";
constexpr int attemptFormatVersion = 1;
constexpr std::int64_t largestAttempt = 2'000'000;

Json attemptRowsToJson(const LabelledRows& rows)
{
    Json list = Json::array();
    for (int row = 0; row < rows.size(); ++row)
        list.push_back({rows.features(row, 0), rows.features(row, 1), rows.labels.classes()[row]});
    return list;
}

LabelledRows attemptRowsFrom(const Json& list, int classes)
{
    requireFit(list.is_array() && !list.empty());
    LabelledRows rows{Matrix(list.size(), 2), {{}, classes}};
    for (const Json& row : list) {
        const auto [x, y, label] = row.get<std::array<double, 3>>();
        requireFit(std::abs(x) <= largestInput && std::abs(y) <= largestInput && row[2].is_number_integer() &&
                   label >= 0 && label < classes);
        rows.features.row(rows.size()) << static_cast<float>(x), static_cast<float>(y);
        rows.labels.append(rows.labels.ofStratum(static_cast<int>(label)));
    }
    return rows;
}

Json challengeOf(const ChallengeAttempt& attempt)
{
    return {{"goal", attempt.goal ? Json(*attempt.goal) : Json()},
            {"most_points", attempt.mostPoints},
            {"model", attempt.model.name},
            {"model_sha256", attempt.model.sha256},
            {"classes", attempt.classes},
            {"test_rows", attemptRowsToJson(attempt.test)}};
}

} // namespace

std::string ChallengeAttempt::fingerprint() const
{
    ChallengeAttempt rounded = *this; // The last digits of a scaled cell may differ between computers.
    rounded.test.features = (100 * test.features.array()).round() + 0.0F;
    return sha256(jsonText(challengeOf(rounded))).substr(0, 12);
}

Scores ChallengeAttempt::score() const
{
    return reopenModel(automaticModel, model, Device::cpu()).model.score(points, test);
}

std::optional<bool> ChallengeAttempt::reachesGoal(const Scores& scores) const
{
    return goal ? std::optional(scores.classes().accuracy >= *goal && points.size() <= mostPoints) : std::nullopt;
}

void saveAttempt(const ChallengeAttempt& attempt, const std::string& path)
{
    Json record = challengeOf(attempt);
    record.update({{"format", attemptFormat},
                   {"version", attemptFormatVersion},
                   {"lesson", attempt.lesson},
                   {"card", attempt.card},
                   {"points", attemptRowsToJson(attempt.points)}});
    writeFile(path, jsonText(record));
}

ChallengeAttempt loadAttempt(const std::string& path)
{
    const Json record = parseJson(readFile(path, largestAttempt));
    const std::string unreadable = path + " is damaged, or is not an attempt at a challenge";
    try {
        requireFit(record.at("format") == attemptFormat);
        if (record.at("version") > attemptFormatVersion)
            throw InputError("newer-format", path + " is from a newer version", "update ICD Explorer");
        const std::vector<std::string> classes = record.at("classes");
        const auto count = static_cast<int>(classes.size());
        const StoredModel model{record.at("model"), record.at("model_sha256")};
        requireFit(findEntry(model.name) != nullptr); // A student's file does not get to name a path.
        return {record.at("lesson"),
                record.at("card"),
                record.at("goal").is_null() ? std::nullopt : std::optional(record["goal"].get<double>()),
                record.at("most_points"),
                model,
                classes,
                Context(attemptRowsFrom(record.at("points"), count)),
                attemptRowsFrom(record.at("test_rows"), count)};
    } catch (const Json::exception&) {
        throw InputError("bad-attempt", unreadable);
    } catch (const BadContents&) {
        throw InputError("bad-attempt", unreadable);
    }
}

} // namespace icd
