#include "core/pipeline/update/parents.h"

#include "core/data/writing/export_paths.h"
#include "core/pipeline/export/side_file.h"
#include "core/pipeline/update/joining.h"

namespace icd {

Parents::Parents(const std::vector<std::string>& paths)
{
    for (const std::string& path : paths) {
        requireExport(path);
        const ContextRows rows = readExportRows(path);
        if (rows.encoding.label)
            throw InputError("no-regression",
                             path + " predicts a number, and only exports of classes can be updated or merged",
                             "distil all the rows together");
        for (const Parent& earlier : m_all) {
            if (earlier.points == rows.points)
                throw InputError("same-export", fmt::format("{} and {} are the same export", earlier.name, path),
                                 "give each only once");
        }
        const SideFile side = parseSideFile(rows.files.sideFile, path);
        m_all.push_back({path, rows.encoding, rows.points, modelFor(rows.model.name, rows.points), rows.model.sha256,
                         std::clamp<std::int64_t>(side.sourceRows, rows.points.size(), mostSourceRows), side.copula});
        m_decisions.push_back(rows.decision);
        append(m_notes, rows.notes);
    }
}

Run Parents::startRun(const Sheet* fresh, const ColumnChoices& choices, const std::optional<NamedModel>& model,
                      RunOptions options, Device device, const StopToken& stop) const
{
    if (choices.task == Task::Regression)
        throw InputError("no-regression", "Only exports of classes can be updated", {"leave out {}", {Setting::Task}});
    const Parent& first = m_all.front();
    options.parents = m_all;
    Run run(fresh == nullptr ? nullptr : std::make_shared<const Table>(interpretLike(*fresh, choices, first.encoding)),
            model ? *model : openModel(first.model, device), options, stop);
    const auto hasSameClasses = [&](const Parent& each) {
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
    if (!merge.teacher())
        return std::nan("");
    const AnsweredRows& asked = merge.teacher()->heldOut;
    return merge.model()
        .model.score(points, {asked.rows, predictedClasses(asked.answers), points.classes}, stop)
        .accuracy;
}

} // namespace icd
