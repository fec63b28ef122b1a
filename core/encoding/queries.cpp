#include "core/encoding/queries.h"

#include "core/interpreting/categories.h"
#include "core/interpreting/interpret.h"
#include "core/interpreting/quantities.h"
#include "core/interpreting/words.h"

#include <algorithm>

namespace icd {

QueryReader::QueryReader(Encoding encoding, ColumnChoices choices)
    : m_encoding(std::move(encoding)), m_choices(std::move(choices))
{
}

Matrix QueryReader::features(const Sheet& sheet)
{
    std::vector<Column> columns(m_encoding.columns.size());
    std::vector<std::string> absent;
    for (const FeatureEncoding& feature : m_encoding.features) {
        Column& column = columns[feature.column];
        const std::optional<int> found = sheet.findColumn(m_encoding.columns[feature.column]);
        if (!found) {
            absent.push_back(m_encoding.columns[feature.column]);
        } else if (feature.isCategorical()) {
            column.categories = feature.categories;
            column.codes = std::make_shared<const std::vector<int>>(
                categories(sheet.columns[*found], feature.categories, feature.missingCode));
        } else {
            column = quantities(sheet.columns[*found], sheet.decimal, feature.kind);
            m_gaps += feature.keepsGaps ? 0 : column.missing;
        }
    }
    if (!absent.empty())
        throw InputError("absent-columns",
                         concat(sheet.name, " lacks the column", absent.size() > 1 ? "s " : " ", listed(absent),
                                ", which the context uses"),
                         "add what is missing, or mend the header", absent[0]);
    return encodeFeatures(columns, m_encoding, LabelledRows::firstRows(sheet.rows));
}

std::vector<int> QueryReader::labels(const Sheet& sheet)
{
    std::optional<int> column = m_choices.label ? sheet.findColumn(*m_choices.label) : std::nullopt;
    column = column ? column : sheet.findColumn(m_encoding.columns[m_encoding.labelColumn]);
    if (!column)
        return {};
    const SheetColumn& cells = sheet.columns[*column];
    if (m_encoding.classEdges.empty() || !QuantityReading(cells, sheet.decimal, m_choices).isMostlyQuantities())
        return categories(cells, m_encoding.classes, -1);
    Notes unused;
    const Column measured = QuantityReading(cells, sheet.decimal, m_choices).column(unused);
    std::vector<int> classes;
    for (const double value : *measured.numbers)
        classes.push_back(std::isnan(value) ? -1 : quantileClassOf(value, m_encoding.classEdges));
    return classes;
}

LabelledRows QueryReader::points(const Sheet& sheet)
{
    const std::string& label = sheet.columns[sheet.column(m_encoding.columns[m_encoding.labelColumn])].name;
    LabelledRows rows{features(sheet), labels(sheet), static_cast<int>(m_encoding.classes.size())};
    if (const auto unknown = std::ranges::find(rows.labels, -1); unknown != rows.labels.end())
        throw InputError("unknown-class",
                         concat("Row ", unknown - rows.labels.begin() + 1, " of ", sheet.name,
                                " has a class that its side file does not list"),
                         "use one of " + listed(m_encoding.classes, 10), label);
    return rows;
}

Notes QueryReader::notes() const
{
    Notes notes;
    for (const auto& [column, strangers] : m_strangers) {
        notes.push_back({"unknown-cells",
                         concat("Column ", inQuotes(column), " has ", counted(strangers.cells, "cell"),
                                " that the context cannot place, such as ", inQuotes(strangers.first.text), " on line ",
                                strangers.first.firstLine, ", read as unknown"),
                         {},
                         column,
                         strangers.first.firstLine});
    }
    if (m_gaps > 0)
        notes.push_back(
            {"gaps-filled", concat("Filled ", counted(m_gaps, "missing number"), " with the training rows' mean")});
    return notes;
}

Column QueryReader::quantities(const SheetColumn& cells, const DecimalHint& decimal, ValueKind kind)
{
    ColumnChoices choices = m_choices;
    if (const auto earlier = m_dateOrders.find(cells.name); earlier != m_dateOrders.end() && !choices.dateOrder)
        choices.dateOrder = earlier->second;
    const QuantityReading reading(cells, decimal, choices);
    if (const std::optional<DateOrder> order = reading.dateOrderShown())
        m_dateOrders.emplace(cells.name, *order);
    Notes unused;
    Column column = reading.column(unused);
    if (reading.isMostlyQuantities() && (column.kind == ValueKind::Number) != (kind == ValueKind::Number)) {
        throw InputError("wrong-kind",
                         concat("Column ", inQuotes(cells.name), " holds ",
                                kind == ValueKind::Number ? "dates" : "numbers", ", but the context has ",
                                kind == ValueKind::Number ? "numbers" : "dates", " there"),
                         "write both alike", cells.name);
    }
    if (const Spelling* stranger = reading.firstStranger())
        countStranger(cells.name, *stranger, reading.strangerRows());
    return column;
}

std::vector<int> QueryReader::categories(const SheetColumn& cells, const std::vector<std::string>& known,
                                         int missingCode)
{
    const SheetColumn coded = withCodes(cells);
    std::vector<int> matches = CategoryMatcher(known, missingCode).match(coded.spellings);
    for (std::size_t code = 0; code < matches.size(); ++code) {
        const Spelling& spelling = coded.spellings[code];
        if (std::ranges::count(m_choices.missing, spelling.text) > 0)
            matches[code] = missingCode;
        else if (matches[code] < 0 && !isMissingMarker(spelling.text))
            countStranger(cells.name, spelling, spelling.rows);
    }
    std::vector<int> codes = *coded.codes;
    for (int& code : codes)
        code = matches[code];
    return codes;
}

void QueryReader::countStranger(const std::string& column, const Spelling& spelling, int cells)
{
    m_strangers.try_emplace(column, Strangers{0, spelling}).first->second.cells += cells;
}

} // namespace icd
