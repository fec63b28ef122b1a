#include "app/terminal/terminal.h"

#include "app/terminal/progress_line.h"

#include <fmt/format.h>
#include <iostream>

namespace icd::cli {
namespace {

bool hasPrintedJson = false;

std::string lineEnd(const std::string& lastColumn)
{
    return lastColumn.empty() ? "\n" : fmt::format(" {:>8}\n", lastColumn);
}

} // namespace

int reportFailure(const std::exception& error, bool asJson)
{
    std::cerr << sentence(noteOf(error)) << '\n';
    if (asJson && !hasPrintedJson)
        printJson({{"error", toJson(noteOf(error))}});
    if (dynamic_cast<const Cancelled*>(&error) != nullptr)
        return 130;
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
}

void printNotes(const Notes& notes)
{
    for (const Note& note : notes)
        std::cerr << ProgressLine::eraser() << "Note: " << sentence(note) << '\n';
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

std::string scoresHeading(const std::string& lastColumn)
{
    return fmt::format("{:<22} {:>8} {:>8} {:>8}", "", "AUC", "F1", "accuracy") + lineEnd(lastColumn);
}

std::string scoresRow(const std::string& name, const Scores& scores, const std::string& lastColumn)
{
    return fmt::format("{:<22} {:8.4f} {:8.4f} {:8.4f}", name, scores.auc, scores.f1, scores.accuracy) +
           lineEnd(lastColumn);
}

} // namespace icd::cli
