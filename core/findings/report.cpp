#include "core/findings/report.h"

#include "core/base/metrics/metrics.h"
#include "core/data/interpreting/interpret.h"
#include "core/findings/html.h"
#include "core/findings/summary_text.h"
#include "core/findings/weak_slices.h"
#include "core/pipeline/explain/effects.h"
#include "core/serving/export/decision_text.h"
#include <set>

namespace icd {

namespace {

constexpr std::size_t mostReportedPoints = 100;
constexpr int mostReportedCells = 8;
constexpr int mostSlicedFeatures = 3;
constexpr std::size_t mostReportedBins = 12;
constexpr double reportLine = 15;

/// Points that roam start on real rows, or may end on them.
bool mayShowCells(const Run& run)
{
    return run.data()->table->isMadeUp || (run.settings().isGrouped && run.data()->minGroup >= usualMinGroup);
}

std::string scoresSection(const Run& run, const Findings& findings, const std::vector<RivalScore>& rivals)
{
    const Result& made = findings.result;
    const Encoding& encoding = findings.data->encoding;
    const auto tableOf = [&](const std::vector<RivalScore>& lines, int rows) {
        FindingTable table{{""}, static_cast<int>(lines.size()), [&](int row, int column) {
                               return column == 0 ? FindingCell{lines[row].title}
                                                  : FindingCell{metricText(encoding, lines[row].scores,
                                                                           made.distilled.metrics()[column - 1], rows),
                                                                0};
                           }};
        for (const Metric& metric : made.distilled.metrics())
            table.headings.emplace_back(metric.title);
        return htmlTable(table, indices(table.rows));
    };
    const std::string own = "these " + counted(findings.points().size(), "point");
    std::vector<RivalScore> lines{{own, made.distilled},
                                  {"95% interval, from", made.distilledIntervals.low},
                                  {"95% interval, to", made.distilledIntervals.high},
                                  {"as many random rows", made.random}};
    if (made.teacher)
        lines.push_back({"the teacher, which needs the whole table", *made.teacher});
    std::string html = htmlElement("h2", "Scores and rivals") + htmlElement("p class=key", made.basisText());
    if (made.folds > 0 && !rivals.empty()) {
        html += tableOf(lines, made.scoredRows) +
                htmlElement("p class=key",
                            fmt::format("The rivals were tried on {} alone, so the points are scored on those again.",
                                        counted(findings.test.size(), "test row")));
        lines = {{own, score(findings.test.answers, findings.test.labels)}};
    }
    lines.insert(lines.end(), rivals.begin(), rivals.end());
    html += tableOf(lines, rivals.empty() ? made.scoredRows : findings.test.size());
    if (made.fidelity && run.request().namesTeacher())
        html += htmlElement("p", made.fidelity->text());
    if (!run.decision().isPlain())
        html += htmlElement("p", fmt::format("The export predicts {}. These scores are those of the likeliest class, "
                                             "and the slices' those of that rule.",
                                             ruleText(run.decision(), encoding.classes())));
    return html;
}

std::string effectsSection(const Findings& findings)
{
    const Encoding& encoding = findings.data->encoding;
    std::string html = htmlElement("h2", "What each column does") + htmlElement("p class=key", keyToEffects(findings));
    if (encoding.classes().size() > 2) {
        const std::vector<int> outputs = picturedOutputs(findings);
        const FindingTable key{{"class"}, static_cast<int>(outputs.size()), [&](int row, int) {
                                   return FindingCell{
                                       printable(encoding.strata[outputs[row]]), {}, {}, 1, outputs[row]};
                               }};
        html += htmlTable(key, indices(key.rows));
    }
    for (int rank = 0; rank < findings.importantFeatures(); ++rank)
        html += svgOf(
            effectDiagram(findings, rank, {},
                          {reportLine * std::max(14.5, widthOfEffect(findings, rank)), 12 * reportLine, reportLine}));
    return html;
}

std::string pointsSection(const Run& run, const std::shared_ptr<const Findings>& findings)
{
    const std::string heading = htmlElement("h2", "The points");
    if (!mayShowCells(run))
        return heading + htmlElement("p", "These points were not kept typical of groups of five or more, so they may "
                                          "be real rows, and are left out.");
    std::vector<float> sizes;
    sizes.reserve(findings->groups.size());
    for (int point = 0; point < findings->points().size(); ++point) {
        const bool isGroup = findings->group.isMetBy(findings->groups[point]) &&
                             !findings->data->isVeiled(findings->points().labels.stratum(point));
        sizes.push_back(isGroup ? static_cast<float>(findings->result.summaries[point].rows) : 0);
    }
    std::vector<int> shown = largestOf(sizes, mostReportedPoints);
    std::erase_if(shown, [&](int point) { return sizes[point] == 0; });
    const FindingTable table = tableOfPoints(findings->data, findings->points(), findings);
    std::ranges::stable_sort(shown, std::greater(), [&](int point) { return table.cellAt(point, GroupReal).number; });
    const std::string part =
        shown.size() < sizes.size() ? fmt::format(" These are the {} largest of {}.", shown.size(), sizes.size()) : "";
    return heading +
           htmlElement("p class=key",
                       "Each point is a typical member of a group of rows. " + keyToPoints(*findings) + part) +
           htmlTable(table, shown, FirstPointCell + mostReportedCells);
}

std::string slicesSection(const Run& run, const std::shared_ptr<const Findings>& findings, const StopToken& stop)
{
    const auto tableOf = [&](std::vector<Slice> slices) {
        for (Slice& slice : slices) {
            if (!findings->group.isMetBy(
                    findings->heldOutAmong(slice.rows).rows)) // Or its score would be a few rows' own.
                slice.score = {slice.score.rows, slice.score.output, slice.score.real, slice.score.predicted,
                               slice.score.heldOutRows};
        }
        std::erase_if(slices, [&](const Slice& slice) { return !findings->group.isMetBy(slice.rows); });
        std::vector<float> sizes(slices.size());
        std::ranges::transform(slices, sizes.begin(),
                               [](const Slice& slice) { return static_cast<float>(slice.rows.size()); });
        std::vector<int> shown = largestOf(sizes, mostReportedBins);
        std::ranges::sort(shown);
        return htmlTable(tableOfSlices(findings, std::make_shared<const std::vector<Slice>>(std::move(slices))), shown);
    };
    const std::vector<Slice> weak = weakSlicesOf(*findings, run.decision(), stop);
    std::string html = htmlElement("h2", "Where it does worst");
    for (const Slice& slice : weak)
        html += fmt::format("<p><b>{}.</b> {}</p>\n", escapedHtml(slice.name), escapedHtml(slice.weakness));
    html += weak.empty() ? htmlElement("p", noWeakSliceText(*findings)) : tableOf(weak);
    html += htmlElement("h2", "Slices") + htmlElement("p class=key", keyToSlices(*findings));
    for (int rank = 0; rank < std::min(mostSlicedFeatures, findings->importantFeatures()); ++rank)
        html += tableOf(slicesOf(*findings, run.decision(), findings->ranked[rank].binning));
    return html;
}

std::string calibrationSection(const Findings& findings)
{
    const std::string heading = htmlElement("h2", "Can its confidence be trusted?");
    const Encoding& encoding = findings.data->encoding;
    if (encoding.isRegression())
        return heading + htmlElement("p", fmt::format("Its 90% intervals hold {:.0f}% of {}.",
                                                      100 * findings.result.distilled.numbers().coverage,
                                                      counted(findings.heldOut.size(), "held-out row")));
    return heading + htmlElement("p class=key", keyToCalibration) +
           svgOf(calibrationDiagram(findings.heldOut, findings, {26 * reportLine, 19 * reportLine, reportLine}));
}

/// What differs from the defaults, by the keys of a side file.
std::string askedText(const Request& request)
{
    const Json usual = toJson(Request());
    const Json all = toJson(request);
    std::string text;
    for (const auto& [key, value] : all.items()) {
        if (value == usual[key] || key == "source" || key == "split")
            continue;
        std::string shown;
        for (const Json& one : value.is_array() ? value : Json::array({value})) {
            const std::string word = one.is_string() ? one.get<std::string>() : one.dump();
            shown += " " + (key == "test" || key == "from" || key == "model" || key == "teacher" || key == "answers"
                                ? withoutFolders(word)
                                : printable(word));
        }
        text += fmt::format("{}{}:{}", text.empty() ? "" : "; ", key, shown);
    }

    return text.empty() ? "nothing but the defaults" : text;
}

std::string methodSection(const Run& run, const Findings& findings)
{
    const Dataset& data = *findings.data;
    std::vector<std::string> used;
    std::vector<std::string> unused;
    for (int column = 0; column < std::ssize(data.encoding.columns); ++column) {
        if (column != data.encoding.labelColumn)
            (std::ranges::count(data.encoding.features, column, &FeatureEncoding::column) > 0 ? used : unused)
                .push_back(data.encoding.columns[column]);
    }
    const std::string rule = !data.group.empty()   ? ", keeping each " + printable(data.group) + " together"
                             : !data.order.empty() ? ", in the order of " + printable(data.order)
                                                   : "";
    std::string edits;
    for (const std::string& edit : editsUpTo(run.history(), findings.snapshot->step, data.encoding, mayShowCells(run)))
        edits += edit + " ";
    return htmlElement("h2", "How it was made") +
           htmlList({{"Table", fmt::format("{}: {}", withoutFolders(data.table->name), sizeOf(data))},
                     {"Features", listed(used, 40)},
                     {"Not used", unused.empty() ? "none" : listed(unused, 20)},
                     {"Split", fmt::format("{} training, {} validation and {}{}", data.training.size(),
                                           data.validation.size(), counted(data.test.size(), "test row"), rule)},
                     {"Asked for", askedText(run.request())},
                     {"Run", fmt::format("{}, the {} recipe, seed {}, step {}{}", withoutFolders(run.model().title),
                                         recipeName(run.settings().recipe), run.settings().seed,
                                         findings.snapshot->step, run.isFinished() ? "" : " of an unfinished run")},
                     {"Edits by hand",
                      edits.empty()
                          ? "none"
                          : edits + "Whoever edits has seen the held-out rows, so the scores may flatter the result."},
                     {"Program", "ICD Explorer " ICD_VERSION}});
}

/// Other notes may quote a cell, or a path.
bool quotesNothing(const Note& note)
{
    static const std::set<std::string_view> codes{
        "all-rows",         "attribution",          "categories-pooled", "classes-veiled",  "column-ignored",
        "constant-columns", "cut-by-clock",         "date-parts",        "features-chosen", "gaps-set-apart",
        "label-cut",        "label-guessed",        "label-in-disguise", "looks-grouped",   "looks-ordered",
        missingNumbersCode, "never-predicted",      "no-gain",           "no-header",       "no-teacher",
        "not-all-rows",     "not-anonymised",       "overfitted",        "points-chosen",   "repeated-rows",
        "split-by-group",   "split-by-time",        "task-guessed",      "unlabelled-rows", "rows-weighted",
        "weightless-rows",  "teacher-saw-test-rows"};
    return codes.contains(note.code);
}

std::string notesSection(const Findings& findings)
{
    std::string html = htmlElement("h2", "Notes") + "<ul>\n";
    std::string withheld;
    for (const Note& note : findings.result.written.notes) {
        if (note.code == "decision") // It may have changed since, and the scores give the present one.
            continue;
        std::string kind = note.code;
        std::ranges::replace(kind, '-', ' ');
        if (quotesNothing(note))
            html += htmlElement("li", note.cause + ".");
        else
            withheld += fmt::format("{}{}{}", withheld.empty() ? "" : "; ", kind,
                                    note.column.empty() ? "" : " in " + inQuotes(note.column));
    }
    if (!withheld.empty())
        html += htmlElement("li", "Other notes may quote the table, so only the window has them: " + withheld + ".");
    return html + "</ul>\n" +
           htmlElement("p class=key",
                       fmt::format("This page holds no real row. Its figures each rest on {} or more {}. {}",
                                   findings.group.size, findings.data->subject.empty() ? "rows" : "subjects",
                                   notAnonymised));
}

} // namespace

std::string reportOf(const Run& run, const Findings& findings, const std::vector<RivalScore>& rivals,
                     const StopToken& stop)
{
    const std::shared_ptr<const Findings> shared(std::shared_ptr<void>(), &findings); // It owns nothing.
    const Dataset& data = *findings.data;
    const bool isEdited = run.history().isEditedBy(findings.snapshot->step);
    const std::string opening =
        htmlElement("h1", titleOf(data)) +
        htmlElement("p class=key",
                    fmt::format("{}, distilled into {}{}. {}", sizeOf(data), counted(findings.points().size(), "point"),
                                isEdited ? " and edited by hand" : "", run.model().attribution())) +
        htmlElement("p class=verdict", headlineOf(findings)) + htmlElement("p", findings.result.verdictText());
    return htmlPage(titleOf(data), opening + effectsSection(findings) + pointsSection(run, shared) +
                                       slicesSection(run, shared, stop) + scoresSection(run, findings, rivals) +
                                       calibrationSection(findings) + methodSection(run, findings) +
                                       notesSection(findings));
}

} // namespace icd
