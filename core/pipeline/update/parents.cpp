#include "core/pipeline/update/parents.h"

#include "core/data/encoding/dataset.h"
#include "core/data/encoding/fitting.h"
#include "core/data/writing/export_paths.h"
#include "core/serving/export/export.h"

namespace icd {

namespace {

/// Another unit multiplies the mean and the spread alike. Sites differ too, so a modest factor must be a known one.
bool areInOtherUnits(const FeatureEncoding& first, const FeatureEncoding& second)
{
    const double spreads = first.scale / second.scale;
    const double means = first.mean / second.mean;
    const double factor = std::max(means, 1 / means);
    const double mismatch = std::abs(std::log(spreads / means));
    const auto isKnown = [&](double known) {
        return std::abs(std::log(factor / known)) < 0.07;
    }; // Pounds, inches, feet.
    const bool areApart = std::abs(first.mean - second.mean) > 1.5 * (first.scale + second.scale);
    return std::max(spreads, 1 / spreads) > 50 || (factor > 8 && mismatch < 0.7) ||
           (areApart && mismatch < 0.2 && std::ranges::any_of(std::array{2.205, 2.54, 3.281}, isKnown));
}

void requireSameUnits(const Encoding& encoding, const std::string& name, const FittedContext& parent)
{
    const auto rangeOf = [](const FeatureEncoding& own) {
        return fmt::format("{} ± {}", numberText(own.mean, 3), numberText(own.scale, 2));
    };
    for (const FeatureEncoding& own : encoding.features) {
        const std::string& column = encoding.columns[own.column];
        for (const FeatureEncoding& other : parent.encoding.features) {
            if (parent.encoding.columns[other.column] == column && own.kind == ValueKind::Number &&
                other.kind == own.kind && own.part == DatePart::Whole && other.part == own.part &&
                areInOtherUnits(own, other))
                throw InputError(
                    "other-units",
                    fmt::format("Column {} is around {} in {}, but {} in {}, so they seem to be in different units",
                                inQuotes(column), rangeOf(other), parent.name, rangeOf(own), name),
                    "convert one of them", column);
        }
    }
}

} // namespace

void refuseRowsLearntBefore(const Sheet& sheet, const FittedContext& parent)
{
    for (const Fingerprint& source : parent.sources) {
        if (source.rows > 0 && source.rows <= sheet.rows &&
            fingerprintOf(sheet, static_cast<int>(source.rows)) == source)
            throw InputError("same-rows",
                             fmt::format("{} has already learnt the first {} of {}", parent.name,
                                         counted(source.rows, "row"), sheet.name),
                             "give only rows that are new, or distil the whole table afresh");
    }
}

void requireSameUnits(const Table& table, const std::string& group, const FittedContext& parent)
{
    if (table.rows < 20)
        return;
    // As the parent's were measured, without the outermost rows or subjects.
    const int size = std::max(1, parent.minGroup);
    const EncodingBasis basis{.rows = indices(table.rows),
                              .group = minGroupOf(table, subjectOf(table, group, size), size)};
    Notes unused;
    requireSameUnits(fitEncoding(table, basis, unused), table.name, parent);
}

std::vector<FittedContext> readParents(const Request& request)
{
    if (request.source.empty() && (request.parents.size() < 2 || request.noCopies || request.allRows.value_or(false)))
        throw InputError("usage",
                         "A merge takes two or more exports, and has no real rows to keep away from or to learn from");
    std::vector<FittedContext> parents;
    for (const std::string& path : request.parents) {
        requireExport(path);
        FittedContext parent = readExport(path);
        if (parent.encoding.isRegression())
            throw InputError("no-regression",
                             path + " predicts a number, and only exports of classes can be updated or merged",
                             "distil all the rows together");
        for (const FittedContext& earlier : parents) {
            if (earlier.points == parent.points)
                throw InputError("same-export", fmt::format("{} and {} are the same export", earlier.name, path),
                                 "give each only once");
            if (std::ranges::find_first_of(parent.sources, earlier.sources) != parent.sources.end())
                throw InputError("same-rows", fmt::format("{} and {} have learnt the same table", earlier.name, path),
                                 "leave one out, or its rows would count twice");
            requireSameUnits(parent.encoding, path, earlier);
        }
        parent.sourceRows = std::clamp<std::int64_t>(parent.sourceRows, parent.points.size(), mostSourceRows);
        parents.push_back(std::move(parent));
    }
    if (request.reading.columns.task == Task::Regression)
        throw InputError("no-regression", "Only exports of classes can be updated", {"leave out {}", {Setting::Task}});
    return parents;
}

std::optional<Decision> sharedDecision(const std::vector<FittedContext>& parents, const Encoding& encoding)
{
    const Decision& first = parents.front().decision;
    const auto agrees = [&](const FittedContext& parent) {
        return parent.decision == first && (first.isPlain() || parent.encoding.classes() == encoding.classes());
    };
    return std::ranges::all_of(parents, agrees) ? std::optional(first) : std::nullopt;
}

} // namespace icd
