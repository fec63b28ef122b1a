#include "core/reading/orange_header.h"

#include "core/interpreting/unicode.h"
#include "core/reading/column_names.h"

#include <algorithm>
#include <set>

namespace icd {
namespace {

/// Split at spaces, but for those after a backslash.
std::vector<std::string> orangeWords(const std::string& cell)
{
    std::vector<std::string> words(1);
    for (std::size_t place = 0; place < cell.size(); ++place) {
        if (cell[place] == ' ')
            words.emplace_back();
        else
            words.back() += cell[cell.compare(place, 2, "\\ ") == 0 ? ++place : place];
    }
    std::erase(words, "");
    return words;
}

bool isOrangeType(const std::string& cell)
{
    static const std::set<std::string> types{"c",           "continuous", "n",      "numeric", "d", "discrete",
                                             "categorical", "s",          "string", "text",    "t", "time"};
    return types.contains(cell);
}

bool areOrangeFlags(const std::string& cell)
{
    static const std::set<std::string> flags{"c", "class", "m", "meta", "i", "ignore", "w", "weight"};
    return std::ranges::all_of(orangeWords(cell), [](const std::string& word) {
        return flags.contains(word) || word.find('=') != std::string::npos;
    });
}

/// `type` and `roles` are as in the three-line header, and only their initials matter.
void declareOrangeColumn(SheetColumn& column, const std::string& type, const std::vector<std::string>& roles)
{
    if (!isOrangeType(type))
        column.declaredValues = orangeWords(type);
    if (!type.empty() && type != "t" && type != "time") {
        const bool isNumber = type == "c" || type == "continuous" || type == "n" || type == "numeric";
        column.declared = isNumber ? ValueKind::Number : ValueKind::Category;
    }
    if (type == "s" || type == "string" || type == "text")
        column.declaredRole = Role::Ignored;
    for (const std::string& role : roles) {
        if (role.find('=') == std::string::npos)
            column.declaredRole = role[0] == 'c' ? Role::Label : Role::Ignored;
    }
}

bool takeThreeLineHeader(const std::string& name, const Sample& sample, Layout& layout)
{
    const std::vector<SampleRow>& rows = sample.rows;
    if (rows.size() < 2 || rows[0].line != 1 || rows[1].line != 2 || rows[1].filled > rows[0].filled)
        return false;
    std::vector<std::string> types = rows[1].cells;
    const bool hasFlags = rows.size() > 2 && rows[2].line == 3; // A line with no flag at all is not in the sample.
    std::vector<std::string> flags = hasFlags ? rows[2].cells : std::vector<std::string>();
    const auto isList = [](const std::string& cell) { return cell.empty() || cell.find(' ') != std::string::npos; };
    const bool fits =
        std::ranges::all_of(types, [&](const std::string& cell) { return isOrangeType(cell) || isList(cell); }) &&
        std::ranges::all_of(flags, areOrangeFlags);
    // Rows of short codes, as in the mushroom table, can pass for either line. They do not leave cells empty.
    const bool isSure = asciiLower(name).find(".tab") != std::string::npos ||
                        (std::ranges::any_of(types, isOrangeType) && (!hasFlags || std::ranges::count(flags, "") > 0) &&
                         sample.separator.character == '\t') ||
                        std::ranges::count(types, "continuous") + std::ranges::count(types, "discrete") > 0;
    if (!fits || !isSure)
        return false;
    types.resize(layout.columns.size());
    flags.resize(layout.columns.size());
    for (std::size_t column = 0; column < types.size(); ++column)
        declareOrangeColumn(layout.columns[column], types[column], orangeWords(flags[column]));
    layout.firstDataLine = 4;
    return true;
}

bool takePrefixes(Layout& layout)
{
    thread_local Pattern prefixed("^(?=[^#])(?<role>[cmi]?)(?<type>[CDST]?)#(?<name>.+)$");
    std::vector<SheetColumn> columns = layout.columns;
    int declared = 0;
    for (SheetColumn& column : columns) {
        if (!prefixed.isFoundIn(column.name))
            continue;
        declareOrangeColumn(column, asciiLower(prefixed["type"]), orangeWords(prefixed["role"]));
        column.name = prefixed["name"];
        ++declared;
    }
    // One column called "C#skill" does not make a table Orange's.
    if (declared < 2 && std::ranges::count(columns, Role::Label, &SheetColumn::declaredRole) == 0)
        return false;
    layout.columns = std::move(columns);
    return true;
}

} // namespace

std::optional<Layout> findOrangeLayout(const std::string& name, const Sample& sample)
{
    const SampleRow& header = sample.rows[0];
    Layout layout{sample.separator, {}, header.cells, header.line + 1, '.', {}};
    for (int column = 0; column < header.filled; ++column)
        layout.columns.push_back({header.cells[column], {}, {}, {}});
    if (!takeThreeLineHeader(name, sample, layout) && !takePrefixes(layout))
        return {};
    layout.notes.push_back({"orange-header", "The header is Orange's, and declares the columns' types and roles",
                            overruledBy({Setting::Header})});
    settleNames(layout.columns, true, layout.notes);
    return layout;
}

} // namespace icd
