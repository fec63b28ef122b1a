#include "app/cli/resuming.h"

#include "app/common/computing.h"
#include "core/data/writing/export_paths.h"
#include "core/pipeline/pipeline.h"
#include "core/pipeline/saving/migration.h"
#include "core/pipeline/saving/run_file.h"

#include <set>

namespace icd::cli {
namespace {

/// The run's request with what was guessed or chosen for it filled in.
Request asResolved(const SavedRun& run, const Request& wished)
{
    Request request = run.request;
    request.reading.columns.label = run.data->table->label().name;
    request.reading.columns.task = run.data->encoding.task();
    request.split.group = run.data->group;
    request.split.order = run.data->order;
    request.split.test = request.split.test == unknownTestPath ? wished.split.test : request.split.test;
    request.points = run.settings.growsAndPrunes() ? run.history.best().context.size() : run.settings.points;
    request.batch = run.settings.batch;
    request.minGroup = run.data->minGroup;
    request.patience = run.settings.patience;
    request.free = request.free || !run.settings.isBest();
    return request;
}

void refuseConflicts(const SavedRun& run, const Request& wished, const Arguments& arguments)
{
    static const std::set<std::string> changeable{"steps",    "minutes",   "rate",      "model",
                                                  "all_rows", "no_copies", "threshold", "costs"};
    const Json wishes = toJson(wished);
    const Json given = toJson(run.request);
    const Json resolved = toJson(asResolved(run, wished));
    for (const auto& [key, wish] : wishes.items()) {
        std::string flag = key;
        std::ranges::replace(flag, '_', '-');
        if (arguments.has(flag) && !changeable.contains(key) && wish != given[key] && wish != resolved[key])
            throw usageError("A saved run keeps its own --" + flag, "leave that out, or start again from the table");
    }
}

} // namespace

Run resumeRun(const std::string& path, const Arguments& arguments, Device device)
{
    SavedRun saved = loadRun(path);
    const Request wished = requestOf(arguments);
    refuseConflicts(saved, wished, arguments);
    for (const std::string& output : {arguments.text("out"), arguments.text("save")})
        refuseToOverwriteSource(*saved.data->table, output);

    if (wished.allRows == false && saved.history.last()->twin)
        throw usageError("This run has already learnt from every row",
                         "leave out --hold-out, or start again from the table");
    saved.request.allRows = wished.allRows ? wished.allRows : saved.request.allRows;
    saved.settings.learnsAllRows = saved.canLearnAllRows();
    saved.request.noCopies = saved.request.noCopies || wished.noCopies;
    if (wished.threshold || wished.costs)
        std::tie(saved.request.threshold, saved.request.costs) = std::tie(wished.threshold, wished.costs);
    Run run(saved, reopenModel(wished.model, saved.model, device));
    adoptDecision(run, wished);
    const DistillSettings& settings = saved.settings;
    run.adjust({wished.rate.value_or(settings.rate), wished.steps.value_or(settings.steps),
                wished.minutes.value_or(wished.steps ? 0 : settings.minutes)});
    checkRoomForExport(run);
    return run;
}

} // namespace icd::cli
