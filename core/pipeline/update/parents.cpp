#include "core/pipeline/update/parents.h"

#include "core/data/writing/export_paths.h"
#include "core/pipeline/export/export.h"

namespace icd {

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
