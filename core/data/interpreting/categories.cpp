#include "core/data/interpreting/categories.h"

#include "core/data/interpreting/codes.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/words.h"

#include <algorithm>
#include <limits>
#include <unordered_map>

namespace icd {
namespace {

std::optional<double> valueOf(std::string_view text)
{
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    const std::optional<double> withPoint = parseBareNumber(text, '.');
    return withPoint ? withPoint : parseBareNumber(text, ',');
}

/// Initials alone could be any code, as in a column of "f", "n" and "t", so one whole word is needed.
bool areTruthValues(const std::vector<std::string>& texts)
{
    return std::ranges::all_of(texts, [](const std::string& text) { return truthOf(text).has_value(); }) &&
           std::ranges::any_of(texts, [](const std::string& text) { return text.size() > 1; });
}

/// Equal for spellings of the same thing: TRUE and yes, 1 and 1.0, or "Red" and "red.".
std::string meaningOf(const std::string& text, bool amongTruthValues)
{
    const std::string_view word = text == "1.0" || text == "0.0" ? std::string_view(text).substr(0, 1) : text;
    if (const std::optional<bool> truth = amongTruthValues ? truthOf(word) : std::nullopt)
        return *truth ? "true" : "false";
    // Past 15 digits, different identifiers would round to one number. Leading zeros mark a code.
    const bool isCode = text.size() > 15 || (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9');
    const bool isWhole = text.find_first_of(".,") == std::string::npos;
    const std::optional<double> value = isCode && isWhole ? std::nullopt : valueOf(text);
    const bool endsAsSentence = text.size() > 3 && text.find('.') == text.size() - 1;
    return value ? numberText(*value)
                 : foldedKey(std::string_view(text).substr(0, text.size() - (endsAsSentence ? 1 : 0)));
}

/// Among other capital codes, such as EU and APAC, NA may well be North America or Namibia.
bool areCapitalCodes(const std::vector<std::string>& texts)
{
    const auto isCode = [](const std::string& text) {
        return text.size() >= 2 && text.size() <= 5 &&
               std::ranges::all_of(text, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
    };
    return !texts.empty() && std::ranges::all_of(texts, isCode) && !areTruthValues(texts);
}

struct Group {
    std::vector<int> spellings; ///< The commonest comes first, and names the group.
    bool isMissing = false;
    std::optional<double> value = {};
};

class CategoryReader {
public:
    CategoryReader(const SheetColumn& cells, Role role, const ColumnChoices& choices, bool naMeansMissing)
        : m_spellings(cells.spellings), m_name(cells.name), m_role(role), m_choices(choices)
    {
        std::vector<std::string> words;
        for (Spelling& spelling : m_spellings) {
            if (unguarded(spelling.text).size() != spelling.text.size() && !spelling.text.ends_with('\'')) {
                m_wasGuarded = true;
                spelling.text.erase(0, 1);
            }
            if (!isMissingMarker(spelling.text) && std::ranges::count(choices.missing, spelling.text) == 0)
                words.push_back(spelling.text);
        }
        m_areTruthValues = areTruthValues(words);
        m_keepsNa = !naMeansMissing && areCapitalCodes(words);
    }

    std::vector<Group> sortedGroups() const
    {
        std::vector<Group> groups;
        std::unordered_map<std::string, std::size_t> groupOfKey;
        for (int code = 0; code < std::ssize(m_spellings); ++code) {
            const std::string& text = m_spellings[code].text;
            const bool missing = isMissing(text);
            const auto [entry, isNew] = groupOfKey.try_emplace(missing ? "" : keyOf(text), groups.size());
            if (isNew)
                groups.push_back({{}, missing, valueOf(text)});
            std::vector<int>& members = groups[entry->second].spellings;
            members.push_back(code);
            if (m_spellings[code].rows > m_spellings[members[0]].rows)
                std::swap(members.front(), members.back());
        }
        // This is the order that NumPy's unique gives, so Python numbers the classes as we do.
        const bool byValue =
            std::ranges::all_of(groups, [](const Group& group) { return group.isMissing || group.value; });
        std::ranges::sort(groups, {}, [&](const Group& group) {
            return std::tuple(group.isMissing, byValue ? group.value.value_or(0) : 0, std::string_view(nameOf(group)));
        });
        return groups;
    }

    const std::string& nameOf(const Group& group) const { return m_spellings[group.spellings[0]].text; }

    void report(const std::vector<Group>& groups, Notes& notes) const
    {
        const auto note = [&](const char* code, const std::string& cause, Remedy remedy) {
            notes.push_back(
                {code, fmt::format("In column {}, {}", inQuotes(m_name), cause), std::move(remedy), m_name});
        };
        int merges = 0;
        for (const Group& group : groups) {
            std::vector<std::string> texts;
            for (const int code : group.spellings) {
                if (!m_spellings[code].text.empty() && std::ranges::count(texts, m_spellings[code].text) == 0)
                    texts.push_back(m_spellings[code].text);
            }
            if (group.isMissing)
                continue;
            if (&group != groups.data() && group.value && group.value == (&group)[-1].value && m_role == Role::Label &&
                !m_choices.keepSpellings)
                note("spellings-kept", fmt::format("{} are two classes", listed({nameOf((&group)[-1]), nameOf(group)})),
                     "if they are one, write them alike");
            if (texts.size() > 1 && ++merges <= 5)
                note("spellings-merged",
                     fmt::format("{} are one {}", listed(texts), m_role == Role::Label ? "class" : "category"),
                     overruledBy({Setting::KeepSpellings}));
            else if (m_keepsNa && nameOf(group) == "NA")
                note("na-is-a-category", "\"NA\" is a category, like the other codes there",
                     overruledBy({Setting::Missing}));
        }
        if (merges > 5)
            note("spellings-merged", fmt::format("{} more sets of spellings were merged", merges - 5),
                 overruledBy({Setting::KeepSpellings}));
        if (m_wasGuarded)
            note("guards-removed", "the apostrophes that keep spreadsheets from running formulas were removed", {});
    }

private:
    bool isMissing(const std::string& text) const
    {
        if (text.empty() || std::ranges::count(m_choices.missing, text) > 0)
            return true;
        return isMissingMarker(text) && std::ranges::count(m_choices.notMissing, text) == 0 &&
               (text != "NA" || !m_keepsNa);
    }

    std::string keyOf(const std::string& text) const
    {
        // In short codes letter case often carries meaning, as in the genotypes Aa and aa.
        const bool isShortCode = m_role != Role::Label && text.size() <= 2 && !m_areTruthValues && !valueOf(text);
        if (m_choices.keepSpellings || m_role == Role::Ignored || isShortCode)
            return "=" + text;
        // Section 6.4 is not section 6.40, and a label is no measurement.
        if (const std::optional<double> value = valueOf(text);
            m_role == Role::Label && value && *value != std::floor(*value))
            return fmt::format("#{} {}", *value, text.size() - std::min(text.find_first_of(".,"), text.size()));
        return "~" + meaningOf(text, m_areTruthValues);
    }

    std::vector<Spelling> m_spellings;
    const std::string& m_name;
    Role m_role;
    const ColumnChoices& m_choices;
    bool m_areTruthValues = false;
    bool m_keepsNa = false;
    bool m_wasGuarded = false;
};

} // namespace

SheetColumn withCodes(const SheetColumn& cells)
{
    if (cells.codes)
        return cells;
    SheetColumn coded{cells.name, {}, {}, {}};
    std::vector<int> codes;
    std::unordered_map<double, int> codeOfNumber;
    for (const double number : *cells.numbers) {
        const double key = std::isnan(number) ? std::numeric_limits<double>::infinity() : number;
        const auto [entry, isNew] = codeOfNumber.try_emplace(key, static_cast<int>(coded.spellings.size()));
        if (isNew)
            coded.spellings.push_back({std::isnan(number) ? "" : numberText(number, 17), 0, 0});
        ++coded.spellings[entry->second].rows;
        codes.push_back(entry->second);
    }
    coded.codes = std::make_shared<const std::vector<int>>(std::move(codes));
    return coded;
}

void sortCategories(std::vector<std::string>& names)
{
    const bool byValue = std::ranges::all_of(names, [](const std::string& name) { return valueOf(name).has_value(); });
    std::ranges::sort(names, {}, [&](const std::string& name) {
        return std::pair(byValue ? valueOf(name).value_or(0) : 0, std::string_view(name));
    });
}

Column readCategories(const SheetColumn& cells, Role role, const ColumnChoices& choices, bool naMeansMissing,
                      Notes& notes)
{
    const SheetColumn coded = withCodes(cells);
    ColumnChoices own = choices;
    own.keepSpellings = own.keepSpellings || !cells.declaredValues.empty();
    own.notMissing.insert(own.notMissing.end(), cells.declaredValues.begin(), cells.declaredValues.end());
    const CategoryReader reader(coded, role, own, naMeansMissing);
    const std::vector<Group> groups = reader.sortedGroups();
    if (role != Role::Ignored)
        reader.report(groups, notes);

    Column column{.name = cells.name, .role = role, .notation = {.missing = choices.missing}};
    std::vector<int> categoryOfSpelling(coded.spellings.size());
    for (const Group& group : groups) {
        const auto category = static_cast<int>(column.categories.size());
        column.categories.push_back(reader.nameOf(group));
        column.missingCode = group.isMissing ? category : -1;
        for (const int code : group.spellings) {
            categoryOfSpelling[code] = category;
            column.missing += group.isMissing ? coded.spellings[code].rows : 0;
        }
    }
    std::vector<int> codes = *coded.codes;
    for (int& code : codes)
        code = categoryOfSpelling[code];
    column.codes = std::make_shared<const std::vector<int>>(std::move(codes));
    return column;
}

CategoryMatcher::CategoryMatcher(const std::vector<std::string>& categories, int missingCode)
    : m_missingCode(missingCode)
{
    std::vector<std::string> words = categories;
    if (missingCode >= 0)
        words.erase(words.begin() + missingCode);
    // Initials or digits alone do too here, if there is one of each kind.
    m_areTruthValues = areTruthValues(words) || (words.size() == 2 && truthOf(words[0]) && truthOf(words[1]) &&
                                                 truthOf(words[0]) != truthOf(words[1]));
    for (int code = 0; code < std::ssize(categories); ++code) {
        m_exact.emplace(categories[code], code);
        if (code != missingCode)
            m_alike.emplace(meaningOf(categories[code], m_areTruthValues), code);
    }
    // Then what a code becomes when a spreadsheet drops its zeros, and a category without its quotes.
    for (int code = 0; code < std::ssize(categories); ++code) {
        const std::string bare(withoutApostrophes(categories[code]));
        if (code != missingCode)
            m_alike.emplace(isPaddedCode(bare) && bare.size() <= 15 ? numberText(valueOf(bare).value_or(0))
                                                                    : meaningOf(bare, m_areTruthValues),
                            code);
    }
}

std::vector<int> CategoryMatcher::match(const std::vector<Spelling>& spellings) const
{
    std::vector<int> codes;
    for (const Spelling& spelling : spellings) {
        const std::string text(m_exact.contains(unguarded(spelling.text)) || !spelling.text.ends_with('\'')
                                   ? unguarded(spelling.text)
                                   : spelling.text);
        if (const auto exact = m_exact.find(text); exact != m_exact.end()) {
            codes.push_back(exact->second);
        } else if (isMissingMarker(text)) {
            codes.push_back(m_missingCode);
        } else {
            const auto alike = m_alike.find(meaningOf(text, m_areTruthValues));
            codes.push_back(alike == m_alike.end() ? -1 : alike->second);
        }
    }
    return codes;
}

} // namespace icd
