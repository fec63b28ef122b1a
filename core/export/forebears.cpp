#include "core/export/forebears.h"

#include "core/encoding/joining.h"
#include "core/export/paths.h"
#include "core/export/side_file.h"

namespace icd {

Forebears::Forebears(const std::vector<std::string>& paths)
{
    for (const std::string& path : paths) {
        requireExport(path);
        const ContextRows rows = readExportRows(path);
        if (rows.encoding.label)
            throw InputError("no-regression",
                             path + " predicts a number, and only exports of classes can be updated or merged",
                             "distil all the rows together");
        for (const Forebear& earlier : m_all) {
            if (earlier.points == rows.points)
                throw InputError("same-export", concat(earlier.name, " and ", path, " are the same export"),
                                 "give each only once");
        }
        const SideFile side = parseSideFile(rows.files.sideFile, path);
        m_all.push_back({path, rows.encoding, rows.points, modelFor(rows.model.name, rows.points), rows.model.sha256,
                         std::clamp<std::int64_t>(side.sourceRows, rows.points.size(), mostSourceRows), side.outline});
        m_decisions.push_back(rows.decision);
        append(m_notes, rows.notes);
    }
}

Run Forebears::startRun(const Sheet* fresh, const ColumnChoices& choices, const std::optional<NamedModel>& model,
                        RunOptions options, Device device, const StopToken& stop) const
{
    if (choices.task == Task::Regression)
        throw InputError("no-regression", "Only exports of classes can be updated", {"leave out {}", {Setting::Task}});
    const Forebear& first = m_all.front();
    options.forebears = m_all;
    Run run(fresh == nullptr ? nullptr : std::make_shared<const Table>(interpretLike(*fresh, choices, first.encoding)),
            model ? *model : openModel(first.model, device), options, stop);
    const auto hasSameClasses = [&](const Forebear& each) {
        return each.encoding.classes == run.data()->encoding.classes;
    };
    if (std::ranges::all_of(m_all, hasSameClasses) &&
        std::ranges::count(m_decisions, m_decisions[0]) == std::ssize(m_all))
        run.setDecision(m_decisions[0]);
    else if (!std::ranges::all_of(m_decisions, &Decision::isPlain))
        run.addNotes(
            {{"decision-dropped", "The classes or the decisions differ, so the result predicts the likeliest class"}});
    run.addNotes(m_notes);
    return run;
}

double agreementOf(const Run& merge, const LabelledRows& points, const StopToken& stop)
{
    if (!merge.teaching())
        return std::nan("");
    const AnsweredRows& asked = merge.teaching()->heldOut;
    return merge.model()
        .model.score(points, {asked.rows, predictedClasses(asked.answers), points.classes}, stop)
        .accuracy;
}

} // namespace icd
