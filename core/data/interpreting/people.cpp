#include "core/data/interpreting/people.h"

#include "core/data/interpreting/codes.h"
#include "core/data/interpreting/unicode.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace icd {
namespace {

constexpr int manyPeople = 10;
constexpr std::size_t mostJudgedTexts = 200;

double shareMatching(const Column& column, Pattern& pattern)
{
    const std::size_t count = column.categories.size() - (column.missingCode >= 0 ? 1 : 0);
    const std::size_t stride = count / mostJudgedTexts + 1;
    double judged = 0;
    double matching = 0;
    for (std::size_t code = 0; code < count; code += stride, ++judged)
        matching += pattern.isFoundIn(column.categories[code]) ? 1 : 0;
    return matching / std::max(1.0, judged);
}

/// Those who serve many rows, which are not about them.
bool isNamedAsStaff(const std::string& words)
{
    thread_local Pattern pattern(
        R"(\b(doctor|physician|surgeon|clinician|nurse|gp|therapist|teacher|tutor|instructor|manager|supervisor|agent|)"
        R"(sales ?(person|man|rep)|rep|cashier|clerk|operator|technician|inspector|reviewer|assignee|advis[eo]r|)"
        R"(interviewer|officer|coach|author|owner|driver|contact)( name)?$|\b(by|assigned to)$)");
    return pattern.isFoundIn(words);
}

bool holdsContactDetails(const Column& column, const std::string& words)
{
    thread_local Pattern named(
        R"(\b(address|addr|adresse|e ?mail|(tele)?phone|mobile|ssn|passport|iban)( ?(no|number|line)? ?[0-9]?)$|^street$)");
    thread_local Pattern written(
        R"(^\S+@\S+\.\S+$|^\+?[0-9(][0-9() -]{9,}[0-9]$|)"
        R"((?i)^[0-9]+[a-z]?,? .+ (road|rd|street|st|avenue|ave|lane|ln|drive|dr|way|close|court|place|boulevard|blvd)\b|)"
        R"((stra(ß|ss)e|str\.|weg|gasse|laan|straat) [0-9]|^[0-9]+,? (rue|avenue) |^(via|calle|rua) .+[0-9])");
    return (named.isFoundIn(words) && std::ssize(column.categories) >= manyPeople) ||
           shareMatching(column, written) > 0.6;
}

bool holdsNames(const Column& column, const std::string& words)
{
    thread_local Pattern alwaysSo(R"(\b((first|last|full|given|family|middle|maiden|user|nick) ?name|surname|forename|)"
                                  R"([vn][oa][rc]h?name|pr[eé]nom|apellidos?|cognome|nazwisko)s?$)");
    thread_local Pattern oftenSo(R"(^(name|names|nom|nombre|nome|naam|who|姓名|氏名|이름|имя|фио)$|\bwho\b)");
    thread_local Pattern ofThings(
        R"(city|town|village|country|state|county|region|district|area|neighbou?rhood|borough|place|location|station|)"
        R"(airport|origin|dest|site|store|shop|branch|school|hospital|product|item|model|make|brand|company|employer|)"
        R"(carrier|airline|team|club|job|role|title|occupation|department|type|category|class|species|breed|variety|)"
        R"(course|genre|colou?r|diagnos|disease|drug|status|reason|plan|industry|sector|education|material|style)");
    thread_local Pattern fullName(
        R"(^(\p{Lu}[\p{L}'’-]*\.?,? ){1,3}((van|von|de|da|di|del|der|la|bin|al) )*\p{Lu}[\p{L}'’-]*\.?$)");
    thread_local Pattern titled(R"(^(Mr|Mrs|Ms|Miss|Dr|Prof|Herr|Frau|Mme)\.? \p{Lu}|, (Mr|Mrs|Ms|Miss)\.? )");
    const bool areMany = std::ssize(column.categories) >= manyPeople;
    const bool areFullNames = shareMatching(column, fullName) >= 0.9;
    if (alwaysSo.isFoundIn(words) || shareMatching(column, titled) > 0.6)
        return true;
    if (isNamedAsPerson(column.name) || isNamedAsStaff(words) || oftenSo.isFoundIn(words))
        return areMany || (areFullNames && column.categories.size() > 2);
    return areMany && areFullNames && !ofThings.isFoundIn(words);
}

int countDifferent(const Column& column)
{
    if (column.codes)
        return static_cast<int>(column.categories.size()) - (column.missingCode >= 0 ? 1 : 0);
    std::unordered_set<double> values;
    for (const double value : *column.numbers) {
        if (!std::isnan(value))
            values.insert(value);
    }
    return static_cast<int>(values.size());
}

} // namespace

bool namesPeople(const Column& column)
{
    const std::string words = wordsOfName(column.name);
    return column.codes && (holdsNames(column, words) || holdsContactDetails(column, words));
}

int subjectColumnOf(const Table& table)
{
    // One that is named as a person comes before a visit's or an order's number, and then the finest knows best.
    std::tuple best(false, 0, -1);
    for (int index = 0; index < std::ssize(table.columns); ++index) {
        const Column& column = table.columns[index];
        const std::string words = wordsOfName(column.name);
        const bool isOfPeople =
            column.codes
                ? holdsNames(column, words) || (isNamedAsIdentifier(column.name) && column.role == Role::Ignored) ||
                      (words.ends_with("mail") && namesPeople(column))
                : column.role == Role::Ignored && (isNamedAsPerson(column.name) || isNamedAsIdentifier(column.name));
        if (column.role == Role::Label || !isOfPeople || isNamedAsStaff(words))
            continue;
        if (const int different = countDifferent(column); different >= manyPeople)
            best = std::max(best, {isNamedAsPerson(column.name), different, index});
    }
    const auto [isNamedSo, people, index] = best;
    // A few namesakes make no groups.
    return index >= 0 && 20 * people < 19 * (table.rows - table.columns[index].missing) ? index : -1;
}

} // namespace icd
