#include "core/desktop/session/row_list.h"

#include <QRegularExpression>
#include <QStringList>

namespace icd {

namespace {

FindingCell predictionCell(const Encoding& encoding, const Answers& answer, const Decision& decision)
{
    if (answer.isRegression())
        return {outputText(encoding, answer.numbers()[0]), encoding.label->decode(answer.numbers()[0])};
    return {printable(encoding.strata[decision.classesFor(answer.probabilities())[0]])};
}

FindingCell answerCell(const Findings& findings, const Decision& decision, int row, int column)
{
    const Encoding& encoding = findings.data->encoding;
    const RealRows real(*findings.data);
    const bool isHeldOut = column == ListedHeldOut;
    const int place = isHeldOut ? findings.placeHeldOut[row] : row < findings.answers.size() ? row : -1;
    if (place < 0)
        return {""};
    const Answers answer = (isHeldOut ? findings.heldOut.answers : findings.answers).pick({place});
    if (column != ListedDetail)
        return predictionCell(encoding, answer, decision);
    if (encoding.label) {
        const int own = real.tableRow(row); // Only the table has an outlier's real label.
        const double error =
            (own >= 0 ? (*findings.data->table->label().numbers)[own] : encoding.label->decode(real.target(row, 0))) -
            encoding.label->decode(answer.numbers()[0]);
        return {amountIn(encoding, error), error};
    }
    const int output =
        encoding.strata.size() > 2 ? decision.classesFor(answer.probabilities())[0] : findings.outputFor({});
    const float chance = answer.probabilities()(0, output);
    return {outputText(encoding, chance), 100 * chance, chance, 0, output};
}

std::size_t decimalsIn(const std::string& text)
{
    const std::size_t point = text.find('.');
    return point == std::string::npos || text.find('e') != std::string::npos ? 0 : text.size() - point - 1;
}

/// As many as the first numbers of a column have, unless those are too many to read.
std::size_t sharedDecimalsOf(const Column& column, int rows)
{
    std::size_t decimals = 0;
    for (int row = 0; row < std::min(rows, 100) && column.kind == ValueKind::Number; ++row)
        decimals = std::max(decimals, decimalsIn(column.cell(row)));
    return decimals <= 6 ? decimals : 0;
}

/// A number gets zeros up to so many `decimals`, so that the points line up. It is never rounded.
FindingCell realCell(const Dataset& data, int row, int column, std::size_t decimals)
{
    const RealRows real(data);
    FindingCell cell{real.textInColumn(row, column)};
    const Column& own = data.table->columns[column];
    if (own.kind != ValueKind::Category && !cell.text.empty())
        cell.number = real.tableRow(row) >= 0 ? (*own.numbers)[real.tableRow(row)] : leadingNumber(cell.text, 0.0);
    if (const std::size_t has = decimalsIn(cell.text);
        cell.number && has < decimals && cell.text.find('e') == std::string::npos)
        cell.text += (has == 0 ? "." : "") + std::string(decimals - has, '0');
    return cell;
}

FindingTable tableOfRows(const std::shared_ptr<const Dataset>& data, const std::shared_ptr<const Findings>& findings,
                         const Decision& decision)
{
    const Encoding& encoding = data->encoding;
    const std::string detail = encoding.isRegression() ? "real − predicted"
                               : findings && encoding.strata.size() == 2
                                   ? "chance of " + printable(encoding.strata[findings->outputFor({})], 12)
                                   : "chance";
    FindingTable table{{"row", printable(data->table->label().name), "predicted", detail, "when held out"},
                       RealRows(*data).count(),
                       {}};
    std::vector<int> others = indices(static_cast<int>(data->table->columns.size()));
    std::erase(others, encoding.labelColumn);
    for (const int column : others)
        table.headings.push_back(printable(data->table->columns[column].name));
    std::vector<std::size_t> decimals(data->table->columns.size());
    std::ranges::transform(data->table->columns, decimals.begin(),
                           [&](const Column& column) { return sharedDecimalsOf(column, data->table->rows); });
    table.cellAt = [=](int row, int column) -> FindingCell {
        if (column == ListedNumber)
            return {fmt::to_string(RealRows(*data).number(row)), RealRows(*data).number(row)};
        if (column == ListedLabel || column >= FirstListedCell) {
            const int source = column == ListedLabel ? data->encoding.labelColumn : others[column - FirstListedCell];
            return realCell(*data, row, source, decimals[source]);
        }
        return findings ? answerCell(*findings, decision, row, column) : FindingCell{""};
    };
    return table;
}

std::function<bool(int)> conditionOf(const QString& words, const FindingTable& table)
{
    static const QRegularExpression comparison(R"(^(.+?)\s*(<=|>=|!=|=|<|>)\s*(.*)$)");
    const QRegularExpressionMatch parts = comparison.match(words);
    const auto heading = std::ranges::find_if(table.headings, [&](const std::string& name) {
        return parts.captured(1).compare(QString::fromStdString(name), Qt::CaseInsensitive) == 0;
    });
    if (!parts.hasMatch() || heading == table.headings.end()) {
        return [&table, words](int row) {
            const auto holds = [&](int column) {
                return QString::fromStdString(table.cellAt(row, column).text).contains(words, Qt::CaseInsensitive);
            };
            return holds(ListedLabel) ||
                   std::ranges::any_of(indices(static_cast<int>(table.headings.size()) - FirstListedCell),
                                       [&](int other) { return holds(FirstListedCell + other); });
        };
    }
    bool isNumber = false;
    const double number = parts.captured(3).remove('%').toDouble(&isNumber);
    return [=, &table, column = static_cast<int>(heading - table.headings.begin()), sign = parts.captured(2),
            wanted = parts.captured(3)](int row) {
        const FindingCell cell = table.cellAt(row, column);
        const double excess = isNumber && cell.number
                                  ? *cell.number - number
                                  : QString::fromStdString(cell.text).compare(wanted, Qt::CaseInsensitive);
        if (sign == "=" || sign == "!=")
            return (excess == 0) == (sign == "=");
        return !cell.text.empty() && (excess == 0 ? sign.endsWith('=') : (excess < 0) == sign.startsWith('<'));
    };
}

/// Empty cells come last, whichever the way.
void sortRows(RowList& list, int column, bool isDescending, const StopToken& stop)
{
    std::vector<std::pair<FindingCell, int>> keyed;
    keyed.reserve(list.rows.size());
    for (const int row : list.rows) {
        stop.check();
        keyed.emplace_back(list.table.cellAt(row, column), row);
    }
    std::ranges::stable_sort(
        keyed,
        [&](const FindingCell& first, const FindingCell& second) {
            if (first.text.empty() || second.text.empty())
                return !first.text.empty();
            const auto order = std::tie(first.number, first.text) <=> std::tie(second.number, second.text);
            return isDescending ? std::is_gt(order) : std::is_lt(order);
        },
        &std::pair<FindingCell, int>::first);
    std::ranges::transform(keyed, list.rows.begin(), &std::pair<FindingCell, int>::second);
}

} // namespace

RowList listRows(const std::shared_ptr<const Dataset>& data, const std::shared_ptr<const Findings>& findings,
                 const Decision& decision, std::vector<int> rows, const RowQuery& query, const StopToken& stop)
{
    RowList list{data, std::move(rows), tableOfRows(data, findings, decision)};
    for (const QString& words :
         QString::fromStdString(query.filter).split(" and ", Qt::SkipEmptyParts, Qt::CaseInsensitive)) {
        const std::function<bool(int)> holds = conditionOf(words.trimmed(), list.table);
        std::erase_if(list.rows, [&](int row) {
            stop.check();
            return !holds(row);
        });
    }
    if (query.sortColumn >= 0 && query.sortColumn < std::ssize(list.table.headings))
        sortRows(list, query.sortColumn, query.isDescending, stop);
    else if (query.which != RowQuery::Mistakes)
        std::ranges::sort(list.rows, {}, [real = RealRows(*data)](int row) { return real.number(row); });
    return list;
}

} // namespace icd
