#include "widgets/style/wording.h"

#include <map>

namespace icd {
namespace {

std::string asControl(const Choice& choice)
{
    static const std::map<Setting, std::string> controls{{Setting::Label, "Label"},
                                                         {Setting::Numeric, "Numeric"},
                                                         {Setting::Categorical, "Categorical"},
                                                         {Setting::Ignore, "Ignore"},
                                                         {Setting::Bins, "Quantile classes"},
                                                         {Setting::Task, "Task"},
                                                         {Setting::MinClassRows, "Least rows per class"},
                                                         {Setting::Missing, "Also missing"},
                                                         {Setting::NotMissing, "Not missing"},
                                                         {Setting::KeepSpellings, "Keep spellings apart"},
                                                         {Setting::Dates, "Dates"},
                                                         {Setting::Decimal, "Decimal mark"},
                                                         {Setting::Separator, "Separator"},
                                                         {Setting::Encoding, "Encoding"},
                                                         {Setting::Header, "Header"},
                                                         {Setting::SkipLines, "Lines above it"},
                                                         {Setting::SkipBadRows, "Skip misfit rows"},
                                                         {Setting::Minutes, "Minutes"},
                                                         {Setting::Steps, "Steps"},
                                                         {Setting::Group, "More… → Keep together"},
                                                         {Setting::Order, "More… → Test on the latest"},
                                                         {Setting::Points, "Points"},
                                                         {Setting::Sheet, "Sheet"},
                                                         {Setting::Teacher, "More… → Add to the teacher"},
                                                         {Setting::Quote, "Quotes"},
                                                         {Setting::NoCopies, "Keep away from real rows"},
                                                         {Setting::HoldOut, "More settings"},
                                                         {Setting::RandomSplit, "More… → No column"},
                                                         {Setting::MinGroup, "More… → Smallest group"}};
    static const std::map<std::string, std::string> values{{"dmy", "Day first"}, {"mdy", "Month first"},
                                                           {"comma", "Comma"},   {"point", "Point"},
                                                           {"yes", "Yes"},       {"regression", "Regression"}};
    if (choice.setting == Setting::Download)
        return "the Models page";
    if (!controls.contains(choice.setting))
        return "icd-explorer " + asFlag(choice);
    const std::string value = values.contains(choice.value) ? values.at(choice.value) : choice.value;
    return "“" + controls.at(choice.setting) + (value.empty() || value == "N" ? "" : ": " + value) + "”";
}

} // namespace

QString windowText(Note note)
{
    if (note.remedy.advice.empty())
        note.remedy = {};
    return QString::fromStdString(sentence(note, asControl));
}

} // namespace icd
