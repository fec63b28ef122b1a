#include "core/desktop/session/run_shelf.h"

#include <filesystem>

namespace icd {

namespace {

constexpr std::size_t mostShelvedRuns = 20;

int idOf(const RunShelf::Entry& entry)
{
    return entry.memento.runId;
}

std::string runTitleOf(const RunShelf::Entry& entry)
{
    const SavedRun& run = entry.memento.run;
    const int step = entry.memento.shownStep;
    const bool isResult = !entry.findings || (step > 0 && step == run.history.best().step);
    return fmt::format("{}, {}{}, seed {}{}",
                       printable(std::filesystem::path(entry.memento.model.name).filename().string(), 24),
                       counted(run.history.at(step)->context.size(), "point"),
                       run.settings.isBest() ? "" : ", the paper's recipe", run.settings.seed,
                       run.history.isEditedBy(step) ? ", edited"
                       : isResult                   ? ""
                                                    : fmt::format(", step {}", step));
}

bool differsOnlyInSeed(const Request& first, Request second)
{
    const bool differs = std::exchange(second.seed, first.seed) != first.seed;
    second.split.seed = first.split.seed;
    return differs && first == second;
}

} // namespace

void RunShelf::put(Entry entry)
{
    take(idOf(entry));
    m_entries.push_back(std::move(entry));
    if (const auto spare = std::ranges::find(m_entries, false, &Entry::hasUnsavedEdits);
        m_entries.size() > mostShelvedRuns && spare != m_entries.end())
        m_entries.erase(spare);
}

std::optional<RunShelf::Entry> RunShelf::take(int id)
{
    const Entry* found = find(id);
    std::optional<Entry> taken = found != nullptr ? std::optional(*found) : std::nullopt;
    std::erase_if(m_entries, [&](const Entry& entry) { return idOf(entry) == id; });
    return taken;
}

const RunShelf::Entry* RunShelf::find(int id) const
{
    const auto found = std::ranges::find(m_entries, id, idOf);
    return found == m_entries.end() ? nullptr : &*found;
}

void RunShelf::keepOnly(const std::shared_ptr<const Table>& table)
{
    std::erase_if(m_entries, [&](const Entry& entry) { return entry.memento.run.inputs.table != table; });
}

int RunShelf::firstWithUnsavedEdits() const
{
    const auto found = std::ranges::find(m_entries, true, &Entry::hasUnsavedEdits);
    return found == m_entries.end() ? -1 : idOf(*found);
}

RunShelf::Entry* RunShelf::nextToAnalyse()
{
    const auto found = std::ranges::find_if(m_entries, [](const Entry& entry) { return !entry.findings; });
    return found == m_entries.end() ? nullptr : &*found;
}

ShelfView RunShelf::viewOf(const Entry& open, int wished, const StopToken& stop) const
{
    const auto described = [&](const Entry& entry) {
        return ShelvedRun{idOf(entry), runTitleOf(entry), entry.findings.value_or(nullptr),
                          haveSameSplit(*open.memento.run.data, *entry.memento.run.data),
                          entry.memento.run.request.seed};
    };
    ShelfView view{{described(open)}, idOf(open)};
    const std::shared_ptr<const Findings> own = view.runs[0].findings;
    view.recurrences.resize(own ? own->groups.size() : 0);
    for (const Entry& entry : m_entries) {
        const ShelvedRun& other = view.runs.emplace_back(described(entry));
        if (!other.findings || !other.hasSameSplit)
            continue;
        view.compared = wished >= 0 && view.compared == wished ? wished : other.id;
        if (!own || !differsOnlyInSeed(open.memento.run.request, entry.memento.run.request))
            continue;
        ++view.otherSeeds;
        std::ranges::transform(view.recurrences, matchPoints(*own, *other.findings), view.recurrences.begin(),
                               [](int count, const PointMatch& match) {
                                   return count + (match.overlap >= PointMatch::leastOverlapOfSame ? 1 : 0);
                               });
    }
    std::ranges::sort(view.runs, {}, &ShelvedRun::id);
    const bool allHaveFolds = std::ranges::all_of(
        view.runs, [](const ShelvedRun& run) { return !run.findings || run.findings->result.folds > 0; });
    for (ShelvedRun& run : view.runs) {
        if (!run.findings)
            continue;
        const AnsweredRows& rows = allHaveFolds ? run.findings->heldOut : run.findings->test;
        run.scores = allHaveFolds || run.findings->result.folds == 0 ? run.findings->result.distilled
                                                                     : score(rows.answers, rows.labels);
        view.scoredRows = run.hasSameSplit ? rows.size() : view.scoredRows;
    }
    if (own && view.compared >= 0)
        view.comparison = compareRuns(*own, *view.find(view.compared)->findings, open.memento.run.decision, stop);
    return view;
}

std::vector<Request> requestsOfOtherSizes(const Run& run)
{
    const LabelledRows& rows = run.data()->training;
    const int most = std::min(maxContextRows, std::max(run.points(), rows.size() / usualMinGroup));
    std::vector<Request> requests;
    for (const int eighths : {1, 2, 4, 16}) {
        Request request = run.request();
        request.points = std::clamp(run.points() * eighths / 8, rows.leastPoints(), most);
        if (request.points != run.points() && (requests.empty() || requests.back() != request))
            requests.push_back(request);
    }
    return requests;
}

} // namespace icd
