#include "core/encoding/queries.h"

#include "core/interpreting/categories.h"
#include "core/interpreting/interpret.h"
#include "core/interpreting/quantities.h"
#include "core/interpreting/words.h"

#include <algorithm>

namespace icd {

SheetEncoder::SheetEncoder(Encoding encoding, ColumnChoices choices)
    : m_encoding(std::move(encoding)), m_choices(std::move(choices))
{
}

Matrix SheetEncoder::features(const Sheet& sheet)
{
    Matrix encoded(sheet.rows, std::ssize(m_encoding.features));
    std::vector<std::string> absent;
    for (int index = 0; index < encoded.cols(); ++index) {
        const FeatureEncoding& feature = m_encoding.features[index];
        const std::optional<int> column = sheet.findColumn(m_encoding.featureName(index));
        if (!column) {
            absent.push_back(m_encoding.featureName(index));
        } else if (feature.isCategorical()) {
            std::ranges::transform(categories(sheet.columns[*column], feature.categories, feature.missingCode),
                                   encoded.col(index).begin(),
                                   [&](int code) { return code < 0 ? 0 : feature.encode(code); });
        } else {
            std::ranges::transform(quantities(sheet.columns[*column], sheet.decimal, feature.kind),
                                   encoded.col(index).begin(), [&](double value) {
                                       m_gaps += std::isnan(value) && !feature.keepsGaps ? 1 : 0;
                                       return feature.encode(value);
                                   });
        }
    }
    if (!absent.empty())
        throw InputError(concat(sheet.name, " lacks the column", absent.size() > 1 ? "s " : " ", listed(absent),
                                ", which the context uses; add what is missing, or mend the header."));
    return encoded;
}

std::vector<int> SheetEncoder::labels(const Sheet& sheet)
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

Notes SheetEncoder::notes() const
{
    Notes notes;
    for (const auto& [column, strangers] : m_strangers) {
        notes.push_back(concat("Column ", inQuotes(column), " has ", counted(strangers.cells, "cell"),
                               " that the context cannot place, such as ", inQuotes(strangers.first.text), " on line ",
                               strangers.first.firstLine, ", read as unknown."));
    }
    if (m_gaps > 0)
        notes.push_back(concat("Filled ", counted(m_gaps, "missing number"), " with the training rows' mean."));
    return notes;
}

std::vector<double> SheetEncoder::quantities(const SheetColumn& cells, const DecimalHint& decimal, ValueKind kind)
{
    ColumnChoices choices = m_choices;
    if (const auto earlier = m_dateOrders.find(cells.name); earlier != m_dateOrders.end() && !choices.dateOrder)
        choices.dateOrder = earlier->second;
    const QuantityReading reading(cells, decimal, choices);
    if (const std::optional<DateOrder> order = reading.dateOrderShown())
        m_dateOrders.emplace(cells.name, *order);
    Notes unused;
    const Column column = reading.column(unused);
    if (reading.isMostlyQuantities() && (column.kind == ValueKind::Number) != (kind == ValueKind::Number)) {
        throw InputError(concat("Column ", inQuotes(cells.name), " holds ",
                                kind == ValueKind::Number ? "dates" : "numbers", ", but the context has ",
                                kind == ValueKind::Number ? "numbers" : "dates", " there; write both alike."));
    }
    if (const Spelling* stranger = reading.firstStranger())
        countStranger(cells.name, *stranger, reading.strangerRows());
    return *column.numbers;
}

std::vector<int> SheetEncoder::categories(const SheetColumn& cells, const std::vector<std::string>& known,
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

void SheetEncoder::countStranger(const std::string& column, const Spelling& spelling, int cells)
{
    m_strangers.try_emplace(column, Strangers{0, spelling}).first->second.cells += cells;
}

} // namespace icd
