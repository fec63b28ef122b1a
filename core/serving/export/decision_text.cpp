#include "core/serving/export/decision_text.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <fast_float/fast_float.h>

namespace icd {
namespace {

std::string_view withoutSpaces(std::string_view text)
{
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// -1 if there is none of that name.
int placeOfClass(const std::vector<std::string>& classes, std::string_view name)
{
    const auto found = std::ranges::find(classes, withoutSpaces(name));
    return found == classes.end() ? -1 : static_cast<int>(found - classes.begin());
}

struct Assignment {
    std::optional<std::string_view> name;
    std::optional<double> number;
};

/// At the last equals sign, since a class such as "<=50K" has one of its own.
Assignment splitAssignment(std::string_view text)
{
    const std::size_t sign = text.rfind('=');
    const std::string_view digits = withoutSpaces(text.substr(sign + 1));
    double number = 0;
    const auto [end, error] = fast_float::from_chars(digits.data(), digits.data() + digits.size(), number);
    return {sign == std::string_view::npos ? std::nullopt : std::optional(text.substr(0, sign)),
            error == std::errc() && end == digits.data() + digits.size() ? std::optional(number) : std::nullopt};
}

int classOfAssignment(const Assignment& assignment, const std::vector<std::string>& classes, int rarer)
{
    return assignment.name ? placeOfClass(classes, *assignment.name) : rarer;
}

/// False if `entry` is not a whole one.
bool setCost(Matrix& costs, std::string_view entry, const std::vector<std::string>& classes, int rarer)
{
    const Assignment assignment = splitAssignment(entry);
    if (!assignment.number)
        return false;
    const auto cost = static_cast<float>(*assignment.number);
    if (const int missed = classOfAssignment(assignment, classes, rarer); missed >= 0) {
        costs.row(missed).setConstant(cost);
        costs(missed, missed) = 0;
        return true;
    }
    const std::string_view pair = assignment.name.value_or("");
    for (std::size_t colon = pair.find(':'); colon != std::string_view::npos; colon = pair.find(':', colon + 1)) {
        const int actual = placeOfClass(classes, pair.substr(0, colon));
        const int predicted = placeOfClass(classes, pair.substr(colon + 1));
        if (actual >= 0 && predicted >= 0) {
            costs(actual, predicted) = cost;
            return true;
        }
    }
    return false;
}

} // namespace

Decision parseDecision(const std::optional<std::string>& threshold, const std::optional<std::string>& costs,
                       const std::vector<std::string>& classes, int rarer, bool mayBeAutomatic)
{
    const auto count = static_cast<int>(classes.size());
    if (count == 0 && (threshold || costs))
        throw InputError("bad-decision", "Thresholds and costs are for classes, and the label is a number",
                         "leave them out");
    Decision decision;
    if (threshold) {
        const Assignment assignment = splitAssignment(*threshold);
        decision = {classOfAssignment(assignment, classes, rarer),
                    assignment.number.value_or(mayBeAutomatic && isAutomatic(threshold) ? 0.5 : 0)};
        if (decision.thresholdClass < 0 || !decision.fits(count))
            throw InputError(
                "bad-threshold", fmt::format("The threshold {} cannot be used", inQuotes(*threshold)),
                fmt::format("write CLASS=P, with a P between 0 and 1, and one of {}", listed(classes, 10)));
    }
    if (!costs)
        return decision;
    decision.costs = decision.costsAmong(count);
    const std::string list = *costs + ",";
    std::size_t start = 0;
    // A comma may also be part of a class's name, and then the entry goes on.
    for (std::size_t comma = list.find(','); comma != std::string::npos; comma = list.find(',', comma + 1)) {
        const std::string_view entry = std::string_view(list).substr(start, comma - start);
        const bool isBareAmongOthers = entry.size() < costs->size() && !splitAssignment(entry).name;
        if (!isBareAmongOthers && setCost(decision.costs, entry, classes, rarer))
            start = comma + 1;
    }
    if (start < list.size() || !decision.fits(count))
        throw InputError("bad-costs", fmt::format("The costs {} cannot be used", inQuotes(*costs)),
                         fmt::format("write TRUE=COST or TRUE:PREDICTED=COST for each kind of mistake, with costs from "
                                     "0 to 1000000000, and the classes {}",
                                     listed(classes, 10)));
    return decision;
}

bool isAutomatic(const std::optional<std::string>& threshold)
{
    return threshold && withoutSpaces(std::string_view(*threshold).substr(threshold->rfind('=') + 1)) == "auto";
}

Notes notesOn(const Decision& decision, const std::vector<std::string>& classes)
{
    return decision.isPlain() ? Notes() : Notes{{"decision", "The prediction is " + ruleText(decision, classes)}};
}

std::string ruleText(const Decision& decision, const std::vector<std::string>& classes)
{
    if (decision.thresholdClass >= 0)
        return fmt::format("{} wherever its probability is at least {}", inQuotes(classes[decision.thresholdClass]),
                           numberText(decision.threshold, 6));
    return decision.isPlain() ? "the likeliest class" : "the class with the least expected cost";
}

Json decisionToJson(const Decision& decision, const std::vector<std::string>& classes)
{
    Json json;
    if (decision.thresholdClass >= 0)
        json["threshold"] = {{"class", classes[decision.thresholdClass]}, {"probability", decision.threshold}};
    for (const auto& row : decision.costs.rowwise())
        json["costs"].push_back(std::vector<float>(row.begin(), row.end()));
    return json;
}

Decision decisionFrom(const Json& json, const std::vector<std::string>& classes)
{
    const auto count = static_cast<int>(classes.size());
    Decision decision;
    if (json.contains("threshold")) {
        const Json& threshold = json.at("threshold");
        const auto named = std::ranges::find(classes, threshold.at("class").get<std::string>());
        decision = {static_cast<int>(named - classes.begin()), threshold.at("probability").get<double>()};
    }
    if (json.contains("costs")) {
        const auto rows = json.at("costs").get<std::vector<std::vector<float>>>();
        requireFit(rows.size() == classes.size() &&
                   std::ranges::all_of(rows, [&](const auto& row) { return row.size() == classes.size(); }));
        decision.costs.resize(count, count);
        for (int actual = 0; actual < count; ++actual)
            std::ranges::copy(rows[actual], &decision.costs(actual, 0));
    }
    requireFit(decision.fits(count));
    return decision;
}

} // namespace icd
