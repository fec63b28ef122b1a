#include "core/data/reading/orange_header.h"

#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/unicode.h"
#include "core/data/reading/column_names.h"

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

bool isOrangeFlag(const std::string& word)
{
    static const std::set<std::string> flags{"c", "class", "m", "meta", "i", "ignore", "w", "weight"};
    return flags.contains(word);
}

bool areOrangeFlags(const std::string& cell)
{
    return std::ranges::all_of(orangeWords(cell), [](const std::string& word) {
        return isOrangeFlag(word) || word.find('=') != std::string::npos;
    });
}

bool isValueList(const std::string& cell)
{
    return cell.find(' ') != std::string::npos;
}

/// Whether most of its cells are types, and one is spelt out, as no row of data would be.
bool spellsOutTypes(const SampleRow& row)
{
    const auto isDeclaration = [](const std::string& cell) { return isOrangeType(cell) || isValueList(cell); };
    return std::ranges::count(row.cells, "continuous") + std::ranges::count(row.cells, "discrete") > 0 &&
           2 * std::ranges::count_if(row.cells, isDeclaration) > row.filled;
}

Layout layoutUnder(const SampleRow& header, Separator separator)
{
    Layout layout{separator, {}, header.cells, header.line + 1, '.', {}};
    for (int column = 0; column < header.filled; ++column)
        layout.columns.push_back({header.cells[column], {}, {}, {}});
    return layout;
}

/// `type` and `roles` are as in the three-line header, and only their initials matter.
void declareOrangeColumn(SheetColumn& column, const std::string& type, const std::vector<std::string>& roles)
{
    if (isValueList(type))
        column.declaredValues = orangeWords(type);
    if ((isOrangeType(type) || isValueList(type)) && type != "t" && type != "time") {
        const bool isNumber = type == "c" || type == "continuous" || type == "n" || type == "numeric";
        column.declared = isNumber ? ValueKind::Number : ValueKind::Category;
    }
    if (type == "s" || type == "string" || type == "text")
        column.declaredRole = Role::Ignored;
    for (const std::string& role : roles) {
        if (isOrangeFlag(role))
            column.declaredRole = role[0] == 'c' ? Role::Label : Role::Ignored;
        column.declaresWeights = column.declaresWeights || role == "w" || role == "weight";
    }
}

/// Rows of short codes, as in the mushroom table, can pass for initials of types and flags. They leave no cell empty.
bool startsWithInitials(const std::string& name, const Sample& sample)
{
    const std::vector<SampleRow>& rows = sample.rows;
    if (rows.size() < 2 || rows[1].line != rows[0].line + 1)
        return false;
    const bool hasFlags = rows.size() > 2 && rows[2].line == rows[1].line + 1; // An empty line is not in the sample.
    const auto isDeclaration = [](const std::string& cell) {
        return cell.empty() || isOrangeType(cell) || isValueList(cell);
    };
    if (!std::ranges::all_of(rows[1].cells, isDeclaration) ||
        (hasFlags && !std::ranges::all_of(rows[2].cells, areOrangeFlags)))
        return false;
    return asciiLower(name).find(".tab") != std::string::npos ||
           (std::ranges::any_of(rows[1].cells, isOrangeType) && sample.separator.character == '\t' &&
            (!hasFlags || std::ranges::count(rows[2].cells, "") > 0));
}

std::optional<Layout> threeLineLayout(const std::string& name, const Sample& sample)
{
    const std::vector<SampleRow>& rows = sample.rows;
    const auto isNumber = [](const std::string& cell) { return parseBareNumber(cell, '.').has_value(); };
    std::size_t place = 1; // Of the types. Titles may stand above.
    while (place < rows.size() && place < 10 && !spellsOutTypes(rows[place]))
        ++place;
    if (place >= rows.size() || !spellsOutTypes(rows[place]) || std::ranges::any_of(rows[place].cells, isNumber)) {
        if (!startsWithInitials(name, sample))
            return {};
        place = 1;
    }
    const SampleRow& types = rows[place];
    const auto isRoleInFull = [](const std::string& cell) { return cell.size() > 1 && isOrangeFlag(cell); };
    const bool hasFlags =
        place + 1 < rows.size() &&
        (std::ranges::any_of(rows[place + 1].cells, isRoleInFull) ||
         (rows[place + 1].line == types.line + 1 && std::ranges::all_of(rows[place + 1].cells, areOrangeFlags)));
    // Without its line of flags, this is a table whose cells happen to be such words.
    if (types.filled > rows[place - 1].filled ||
        (!hasFlags && place + 1 < rows.size() && rows[place + 1].line == types.line + 1))
        return {};
    Layout layout = layoutUnder(rows[place - 1], sample.separator);
    std::vector<std::string> flags = hasFlags ? rows[place + 1].cells : std::vector<std::string>();
    flags.resize(layout.columns.size());
    for (int column = 0; column < std::ssize(flags); ++column)
        declareOrangeColumn(layout.columns[column], column < types.size() ? types.cells[column] : "",
                            orangeWords(flags[column]));
    layout.firstDataLine = (hasFlags ? rows[place + 1] : types).line + 1;
    if (place > 1)
        layout.notes.push_back(
            {"lines-skipped", fmt::format("Skipped {} above the table", counted(rows[place - 1].line - 1, "line"))});
    return layout;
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
    const std::optional<Layout> threeLines = threeLineLayout(name, sample);
    Layout layout = threeLines.value_or(layoutUnder(sample.rows[0], sample.separator));
    if (!threeLines && !takePrefixes(layout))
        return {};
    layout.notes.push_back({"orange-header", "The header is Orange's, and declares the columns' types and roles",
                            overruledBy({Setting::Header})});
    settleNames(layout.columns, true, layout.notes);
    layout.isOranges = true;
    return layout;
}

} // namespace icd
