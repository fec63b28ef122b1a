#include "app/common/terminal.h"

#include "app/common/progress_line.h"
#include "core/base/platform/files.h"
#include "core/base/text.h"

#include <iostream>

namespace icd::cli {
namespace {

bool hasPrintedJson = false;
bool isQuiet = false;

std::string lineEnd(const std::string& lastColumn)
{
    return lastColumn.empty() ? "\n" : fmt::format(" {:>8}\n", lastColumn);
}

/// An error has the label's units, and so any size.
std::string scoreCell(Task task, std::string_view text)
{
    return fmt::format(" {:>{}}", text, task == Task::Regression ? 10 : 8);
}

} // namespace

int reportFailure(const std::exception& error, bool asJson)
{
    const auto* own = dynamic_cast<const Error*>(&error);
    const Notes causes = own != nullptr ? own->causes() : Notes();
    printNotes(causes);
    std::cerr << sentence(noteOf(error)) << '\n';
    if (asJson && !hasPrintedJson)
        printJson({{"error", toJson(noteOf(error))}}, causes);
    if (dynamic_cast<const Cancelled*>(&error) != nullptr)
        return 130;
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
}

void beQuiet()
{
    isQuiet = true;
}

std::ostream& remarks()
{
    static std::ostream nowhere(nullptr);
    return isQuiet ? nowhere : std::cerr;
}

std::ostream& summary(const std::string& written)
{
    return isQuiet || written == standardStream ? remarks() : std::cout;
}

void printNotes(const Notes& notes)
{
    for (const Note& note : notes)
        remarks() << ProgressLine::eraser() << "Note: " << sentence(note) << '\n';
}

void printJson(const Json& result)
{
    hasPrintedJson = true;
    std::cout << jsonText(result);
}

void printJson(Json result, const Notes& notes)
{
    result["notes"] = sentences(notes);
    Json& details = result["note_details"] = Json::array();
    for (const Note& note : notes)
        details.push_back(toJson(note));
    printJson(result);
}

std::string scoresHeading(Task task, const std::string& lastColumn)
{
    std::string row = fmt::format("{:<22}", "");
    for (const Metric& metric : metricsOf(task))
        row += scoreCell(task, metric.title);
    return row + lineEnd(lastColumn);
}

std::string scoresRow(const std::string& name, const Scores& scores, const std::string& lastColumn)
{
    std::string row = fmt::format("{:<22}", name);
    for (const Metric& metric : scores.metrics()) {
        const double value = scores[metric];
        row += scoreCell(scores.task(), std::isnan(value) ? "-"
                                        : metric.unit == Metric::Unit::Label
                                            ? numberText(value, 5)
                                            : decimalText(value, scores.isRegression() ? 3 : 4));
    }
    return row + lineEnd(lastColumn);
}

std::string intervalRows(const ScoreIntervals& intervals)
{
    if (std::ranges::all_of(intervals.low.metrics(),
                            [&](const Metric& metric) { return std::isnan(intervals.low[metric]); }))
        return {};
    return scoresRow("  95% interval, from", intervals.low) + scoresRow("  to", intervals.high);
}

std::string recallLine(const Eigen::MatrixXi& confusion, const std::vector<std::string>& classes)
{
    const std::vector<double> shares = recalls(confusion);
    std::string line;
    for (std::size_t label = 0; label < shares.size(); ++label) {
        if (!std::isnan(shares[label]))
            line += fmt::format("{}{} {}", line.empty() ? "Recall: " : ", ", printable(classes[label], 20),
                                decimalText(shares[label], 2));
    }
    return line.empty() ? line : line + ".\n";
}

} // namespace icd::cli
