#include "core/findings/summary_text.h"

#include "core/base/metrics/metrics.h"
#include "core/data/interpreting/interpret.h"
#include <filesystem>

namespace icd {
namespace {

/// Of the points that both have in the same places.
void describeChanges(std::vector<std::string>& edits, const Context& before, const Context& after,
                     const Encoding& encoding, bool withValues)
{
    for (int point = 0; point < before.size(); ++point) {
        std::string changes;
        const auto note = [&](const std::string& name, const std::string& from, const std::string& to) {
            if (from != to)
                changes += (changes.empty() ? "" : ", ") + printable(name) +
                           (withValues ? fmt::format(" from {} to {}", printable(from), printable(to)) : "");
        };
        for (int feature = 0; feature < before.columns(); ++feature) {
            const FeatureEncoding& own = encoding.features[feature];
            note(encoding.featureName(feature), own.briefText(before.features(point, feature)),
                 own.briefText(after.features(point, feature)));
        }
        note(encoding.columns[encoding.labelColumn], labelText(encoding, before, point),
             labelText(encoding, after, point));
        if (!changes.empty())
            edits.push_back(fmt::format("Point {}: changed {}.", point + 1, changes));
    }
}

/// For each of `points`, its place among `others`, or -1. Its own place comes first.
std::vector<int> placesOfEqualPoints(const Context& points, const Context& others)
{
    const Matrix own = points.cells();
    const Matrix other = others.cells();
    std::vector<int> places(points.size(), -1);
    for (int point = 0; point < points.size(); ++point) {
        for (int place = 0; place < others.size() && places[point] != point; ++place) {
            if (own.row(point) == other.row(place) && points.labels.stratum(point) == others.labels.stratum(place))
                places[point] = place;
        }
    }
    return places;
}

/// One step may hold several edits, and a deletion moves the later points up.
void describeEdit(std::vector<std::string>& edits, const Context& before, const Context& after,
                  const Encoding& encoding, bool withValues)
{
    const std::vector<int> places = placesOfEqualPoints(before, after);
    const bool noneMoved = std::ranges::all_of(indices(before.size()),
                                               [&](int point) { return places[point] < 0 || places[point] == point; });
    if (noneMoved && after.size() >= before.size()) {
        describeChanges(edits, before, after, encoding, withValues);
        if (after.size() > before.size())
            edits.push_back(fmt::format("Added {}.", counted(after.size() - before.size(), "point")));
        return;
    }
    const std::string gone = counted(std::ranges::count(places, -1), "point");
    const auto come = std::ranges::count(placesOfEqualPoints(after, before), -1);
    edits.push_back(come == 0 ? fmt::format("Deleted {}.", gone) : fmt::format("Replaced {} by {}.", gone, come));
}

} // namespace

std::string titleOf(const Dataset& data)
{
    return fmt::format("What predicts {} in {}", printable(data.table->label().name), withoutFolders(data.table->name));
}

std::string headlineOf(const Findings& findings)
{
    constexpr double slightLack = 0.02; // In AUC or R².
    const Result& made = findings.result;
    const std::string points = counted(findings.points().size(), "point");
    const std::string label = printable(findings.data->table->label().name, 30);
    const auto [guess, chance] =
        made.distilled.isRegression() ? std::pair("its mean", 0.0) : std::pair("guessing", 0.5);
    if (!made.leaks.empty())
        return fmt::format("{} {} {} away, {}.", listed(made.leaks, 2), made.leaks.size() > 1 ? "give" : "gives", label,
                           made.canSpareLeaks() ? "but the other columns are as good" : "so these scores say little");
    if (!made.hasLearnt)
        return fmt::format("These {} are where the run starts. Nothing has been learnt yet.", points);
    if (!made.hasEnoughRows)
        return fmt::format("There are too few rows to tell how well {} predict {}.", points, label);
    if (!(made.distilledIntervals.low.primary() > chance))
        return fmt::format("{} do not clearly predict {} better than {}.", points, label, guess);
    if (!made.teacher || std::isnan(made.teacher->primary()))
        return fmt::format("{} predict {} better than {}.", points, label, guess);
    const double lack = made.teacher->primary() - made.distilled.primary();
    return fmt::format("{} predict {} {} a model that needs the whole table.", points, label,
                       lack < tieWidth     ? "as well as"
                       : lack < slightLack ? "nearly as well as"
                                           : "less well than");
}

std::string sizeOf(const Dataset& data)
{
    return fmt::format("{}, {}, {}", counted(data.table->rows, "row"), counted(data.training.columns(), "feature"),
                       data.training.isRegression() ? "a number to predict"
                                                    : counted(data.training.labels.classCount(), "class"));
}

std::vector<std::string> editsUpTo(const History& history, int step, const Encoding& encoding, bool withValues)
{
    std::vector<std::string> edits;
    for (const SnapshotPtr& edited : history.snapshots()) {
        if (!edited->edited || edited->step > step)
            continue;
        const std::size_t known = edits.size();
        describeEdit(edits, asExported(history.at(edited->step - 1)->context, encoding),
                     asExported(edited->context, encoding), encoding, withValues);
        if (edits.size() == known)
            edits.push_back(fmt::format("Pinned or nudged points at step {}.", edited->step));
    }
    return edits;
}

std::string withoutFolders(const std::string& path)
{
    return printable(std::filesystem::path(path).filename().string());
}

} // namespace icd
