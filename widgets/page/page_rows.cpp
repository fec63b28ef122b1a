#include "widgets/page/page_rows.h"

#include "core/desktop/lessons/material.h"
#include "core/desktop/lessons/replay.h"
#include "core/findings/summary_text.h"

namespace icd {
namespace {

/// Of the cards that have a picture.
std::vector<std::shared_ptr<const Dataset>> datasetsOf(const Lesson& lesson, const RunInfo& open)
{
    std::vector<std::shared_ptr<const Dataset>> all;
    for (const Card& card : lesson.cards) {
        if (card.exhibit)
            all.push_back(card.exhibit->replay ? card.exhibit->replay->run.data
                                               : Material::dataFor(card.source ? *card.source : open));
    }
    return all;
}

} // namespace

PageRows usualRowsOf(const Lesson& lesson, const RunInfo& open)
{
    const auto isMadeUp = [](const std::shared_ptr<const Dataset>& data) { return data->table->isMadeUp; };
    return std::ranges::all_of(datasetsOf(lesson, open), isMadeUp) ? PageRows::Included : PageRows::LeftOut;
}

std::string realRowsSentence(const Lesson& lesson, const RunInfo& open, PageRows rows)
{
    if (rows == PageRows::LeftOut)
        return "The page holds no real row, and no point while it is a copy of one. Columns and classes keep their "
               "names.";
    std::vector<std::string> tables;
    for (const std::shared_ptr<const Dataset>& data : datasetsOf(lesson, open)) {
        const std::string table = fmt::format(
            "{} and {} of {}", counted(std::min(data->training.size(), Overview::mostTrainingRows), "training row"),
            counted(std::min(data->test.size(), Overview::mostTestRows), "test row"),
            withoutFolders(data->table->name));
        if (std::ranges::count(tables, table) == 0)
            tables.push_back(table);
    }
    std::string all;
    for (const std::string& table : tables)
        all += (all.empty() ? "" : "; ") + table;
    return all.empty() ? "The page holds no rows."
                       : fmt::format("The page holds the label and the place on the stage of up to {}.", all);
}

} // namespace icd
