#include "core/data/encoding/queries.h"

#include "core/data/interpreting/categories.h"
#include "core/data/interpreting/interpret.h"
#include "core/data/interpreting/quantities.h"
#include "core/data/interpreting/words.h"
#include "core/data/table/bands.h"

#include "core/base/random.h"
#include "core/data/interpreting/row_weights.h"
#include <algorithm>

namespace icd {
namespace {

/// A column of only 0 and 1 has the variance mean × (1 − mean). Nothing else is stored about it.
bool isFlag(const FeatureEncoding& feature)
{
    return feature.keepsMissing || std::abs(feature.scale * feature.scale - feature.mean * (1 - feature.mean)) < 1e-6;
}

SheetColumn withTruthAsDigits(SheetColumn cells)
{
    for (Spelling& spelling : cells.spellings) {
        if (const std::optional<bool> truth = truthOf(spelling.text))
            spelling.text = *truth ? "1" : "0";
    }
    return cells;
}

/// Rows with no feature at all. With one or two features, that is an ordinary gap.
int blankRowsAmong(const std::vector<Column>& columns, const Encoding& encoding, int rows)
{
    int blank = 0;
    for (int row = 0; row < rows && encoding.features.size() > 2; ++row) {
        const auto isBlank = [&](const FeatureEncoding& feature) {
            const Column& column = columns[feature.column];
            return column.codes ? (*column.codes)[row] == feature.missingCode : std::isnan((*column.numbers)[row]);
        };
        blank += std::ranges::all_of(encoding.features, isBlank) ? 1 : 0;
    }
    return blank;
}

const char* kindInWords(ValueKind kind)
{
    return kind == ValueKind::Number ? "numbers" : kind == ValueKind::Time ? "times" : "dates";
}

} // namespace

QueryReader::QueryReader(Encoding encoding, ColumnChoices choices)
    : m_encoding(std::move(encoding)), m_choices(std::move(choices))
{
}

Matrix QueryReader::features(const Sheet& sheet)
{
    std::vector<Column> columns(m_encoding.columns.size());
    std::vector<std::string> absent;
    for (int index = 0; index < std::ssize(m_encoding.features); ++index) {
        const FeatureEncoding& feature = m_encoding.features[index];
        if (feature.part != DatePart::Whole)
            continue;
        const std::string& name = m_encoding.columns[feature.column];
        Column& column = columns[feature.column];
        const std::optional<int> found = sheet.findColumn(name);
        if (!found && sheet.isSparse && name.starts_with(sparseColumnPrefix) && !feature.isCategorical()) {
            column.numbers = std::make_shared<const std::vector<double>>(sheet.rows, 0.0);
        } else if (!found) {
            absent.push_back(name);
        } else if (feature.isCategorical()) {
            column.categories = feature.categories;
            column.codes = std::make_shared<const std::vector<int>>(categories(sheet.columns[*found], index));
        } else {
            const SheetColumn& cells = sheet.columns[*found];
            column = quantities(isFlag(feature) ? withTruthAsDigits(cells) : cells, sheet.decimal, index);
            m_missingCells += feature.keepsMissing || feature.missingFill ? 0 : column.missing;
        }
    }
    if (!absent.empty())
        throw InputError("absent-columns",
                         fmt::format("{} lacks the column{}{}, which the context uses", sheet.name,
                                     absent.size() > 1 ? "s " : " ", listed(absent)),
                         "add what is missing, or mend the header", absent[0]);
    if (m_drift)
        m_drift->addBlankRows(blankRowsAmong(columns, m_encoding, sheet.rows));
    return encodeFeatures(columns, m_encoding, indices(sheet.rows));
}

Labels QueryReader::labels(const Sheet& sheet)
{
    std::optional<int> column = m_choices.label ? sheet.findColumn(*m_choices.label) : std::nullopt;
    column = column ? column : sheet.findColumn(m_encoding.columns[m_encoding.labelColumn]);
    if (!column)
        return m_encoding.noLabels();
    Labels read =
        m_encoding.isRegression()
            ? Labels(numbersOf(sheet.columns[*column], sheet.decimal, *m_encoding.label), m_encoding.labelScale())
            : Labels(classesOf(sheet.columns[*column], sheet.decimal), static_cast<int>(m_encoding.strata.size()));
    // Only those that were asked for, since no prediction should fail on a weight. They keep their scale from batch to
    // batch.
    if (!m_choices.weight.empty() && sheet.rows > 0) {
        const Column weights = readWeights(sheet.columns[sheet.column(m_choices.weight)], sheet.decimal, m_choices);
        read.setWeights({weights.numbers->begin(), weights.numbers->end()});
    }
    return read;
}

std::vector<float> QueryReader::numbersOf(const SheetColumn& cells, const DecimalHint& decimal,
                                          const FeatureEncoding& label)
{
    const QuantityReading reading(cells, decimal, m_choices, &label.notation);
    Notes unused;
    const Column measured = reading.column(unused);
    if (const Spelling* unknown = reading.firstUnknown())
        countUnknown(cells.name, *unknown, reading.unknownRows());
    std::vector<float> numbers(measured.numbers->size());
    std::ranges::transform(*measured.numbers, numbers.begin(),
                           [&](double value) { return std::isnan(value) ? std::nanf("") : label.encode(value); });
    return numbers;
}

std::vector<int> QueryReader::classesOf(const SheetColumn& cells, const DecimalHint& decimal)
{
    if (m_encoding.classEdges.empty() || !QuantityReading(cells, decimal, m_choices).isMostlyQuantities())
        return categories(cells, -1);
    Notes unused;
    const Column measured = QuantityReading(cells, decimal, m_choices).column(unused);
    std::vector<int> classes;
    for (const double value : *measured.numbers)
        classes.push_back(std::isnan(value) ? -1 : bandOf(value, m_encoding.classEdges));
    return classes;
}

LabelledRows QueryReader::points(const Sheet& sheet)
{
    const std::string& label = sheet.columns[sheet.column(m_encoding.columns[m_encoding.labelColumn])].name;
    LabelledRows read = rows(sheet);
    const auto unknown = std::ranges::find(read.labels.strata(), -1);
    if (unknown == read.labels.strata().end())
        return read;
    const std::string row = fmt::format("Row {} of {}", unknown - read.labels.strata().begin() + 1, sheet.name);
    if (m_encoding.isRegression())
        throw InputError("unlabelled-point", row + " has no number as its label", "give it one, or remove it", label);
    throw InputError("unknown-class", row + " has a class that its side file does not list",
                     "use one of " + listed(m_encoding.strata, 10), label);
}

Notes QueryReader::notes() const
{
    Notes notes = m_drift ? m_drift->notes() : Notes();
    for (const auto& [column, unknowns] : m_unknownCells) {
        notes.push_back(
            {"unknown-cells",
             fmt::format("Column {} has {} that the context cannot place, such as {}{}, read as unknown",
                         inQuotes(column), counted(unknowns.cells, "cell"), inQuotes(unknowns.first.text),
                         unknowns.first.firstLine > 0 ? fmt::format(" on line {}", unknowns.first.firstLine) : ""),
             {},
             column,
             unknowns.first.firstLine});
    }
    if (m_missingCells > 0)
        notes.push_back({"gaps-filled", fmt::format("Filled {} with the training rows' mean",
                                                    counted(m_missingCells, "missing number"))});
    return notes;
}

Column QueryReader::quantities(const SheetColumn& cells, const DecimalHint& decimal, int feature)
{
    FeatureEncoding& known = m_encoding.features[feature];
    const QuantityReading reading(cells, decimal, m_choices, &known.notation);
    if (const std::optional<DateOrder> order = reading.dateOrderShown())
        known.notation.dateOrder = order; // For the later batches.
    Notes unused;
    Column column = reading.column(unused);
    // A caller's memory has no times but fractions of a day.
    const bool standsForTime = cells.declared && column.kind != ValueKind::Number && known.kind == ValueKind::Time;
    if (reading.isMostlyQuantities() && std::string_view(kindInWords(column.kind)) != kindInWords(known.kind) &&
        !standsForTime) {
        throw InputError("wrong-kind",
                         fmt::format("Column {} holds {}, but the context has {} there", inQuotes(cells.name),
                                     kindInWords(column.kind), kindInWords(known.kind)),
                         "write both alike", cells.name);
    }
    if (const Spelling* unknown = reading.firstUnknown())
        countUnknown(cells.name, *unknown, reading.unknownRows());
    const auto isAbsurd = [&](double value) { return std::abs(value - known.mean) > absurdSpreads * known.scale; };
    if (known.notation.dropsAbsurd && std::ranges::any_of(*column.numbers, isAbsurd)) {
        std::vector<double> numbers = *column.numbers;
        const auto count = static_cast<int>(std::ranges::count_if(numbers, isAbsurd));
        countUnknown(cells.name, {numberText(*std::ranges::find_if(numbers, isAbsurd))}, count);
        if (m_drift)
            m_drift->addCounts(feature, 0, -count, count);
        std::ranges::replace_if(numbers, isAbsurd, std::nan(""));
        column.numbers = std::make_shared<const std::vector<double>>(std::move(numbers));
        column.missing += count;
    }
    if (m_drift) {
        m_drift->addNumbers(feature, *column.numbers);
        m_drift->addCounts(feature, std::ssize(*column.numbers), column.missing - reading.unknownRows(),
                           reading.unknownRows());
    }
    return column;
}

std::vector<int> QueryReader::categories(const SheetColumn& cells, int feature)
{
    // The label has no spellings of a missing value of its own, so it takes those of the first feature that are no
    // class.
    const FeatureEncoding& own = m_encoding.features[std::max(feature, 0)];
    const int missingCode = feature < 0 ? -1 : own.missingCode;
    const SheetColumn coded = withCodes(cells);
    std::vector<int> matches =
        CategoryMatcher(feature < 0 ? m_encoding.strata : own.categories, missingCode).match(coded.spellings);
    std::int64_t missing = 0;
    std::int64_t unknown = 0;
    for (std::size_t code = 0; code < matches.size(); ++code) {
        const Spelling& spelling = coded.spellings[code];
        const bool isClass = feature < 0 && matches[code] >= 0;
        if (std::ranges::count(m_choices.missing, spelling.text) > 0 ||
            (!isClass && std::ranges::count(own.notation.missing, spelling.text) > 0)) {
            matches[code] = missingCode;
        } else if (matches[code] < 0 && !isMissingMarker(spelling.text)) {
            if (feature < 0 || own.pooledCode < 0) // A pool cannot tell a rare category from a new one.
                countUnknown(cells.name, spelling, spelling.rows);
            unknown += spelling.rows;
            continue;
        }
        missing += matches[code] == missingCode ? spelling.rows : 0;
    }
    if (m_drift)
        m_drift->addCounts(feature, std::ssize(*coded.codes), missing, unknown);
    std::vector<int> codes = *coded.codes;
    for (int& code : codes)
        code = matches[code];
    return codes;
}

void QueryReader::countUnknown(const std::string& column, const Spelling& spelling, int cells)
{
    m_unknownCells.try_emplace(column, UnknownCells{0, spelling}).first->second.cells += cells;
}

LabelledRows readTestRows(const Sheet& sheet, const Encoding& encoding, const ColumnChoices& choices, Notes& notes)
{
    sheet.column(encoding.columns[encoding.labelColumn]);

    QueryReader reader(encoding, choices);
    const LabelledRows all = reader.rows(sheet);
    std::vector<int> known = indices(all.size());
    const std::size_t unknown = std::erase_if(known, [&](int row) { return all.labels.stratum(row) < 0; });
    if (known.empty())
        throw InputError("no-labelled-rows",
                         sheet.name + (encoding.isRegression() ? " has no row with a number as its label"
                                                               : " has no row with one of the table's classes"),
                         "choose other test rows");
    for (const Note& note : reader.notes())
        notes.push_back({note.code, "In the test rows: " + note.cause, note.remedy, note.column, note.line});
    if (unknown > 0)
        notes.push_back(
            {"unlabelled-rows", fmt::format("Left out {}{}", counted(static_cast<int>(unknown), "test row"),
                                            encoding.isRegression() ? " with no label" : " with no known class")});
    Random(0, Stream::Split).shuffle(known);
    return all.pick(known);
}

} // namespace icd
