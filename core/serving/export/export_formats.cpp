#include "core/serving/export/export_formats.h"

#include "core/base/hash.h"
#include "core/data/encoding/queries.h"
#include "core/data/reading/formats.h"
#include "core/data/writing/csv_writer.h"
#include "core/data/writing/table_writer.h"
#include "core/serving/export/side_file.h"

#include <algorithm>

namespace icd {
namespace {

ExportFiles withHashOf(std::string table, const std::string& sideFile)
{
    Json side = parseJson(sideFile);
    side["table_sha256"] = sha256(table);
    return {std::move(table), jsonText(side)};
}

} // namespace

Dialect exportDialect()
{
    return {.encoding = "UTF-8", .separator = ',', .skipLines = 0, .header = true, .decimalMark = '.', .quote = '"'};
}

ExportFiles inFormatOf(const std::string& path, const ExportFiles& files)
{
    if (namesPlainCsv(path))
        return files;
    const SideFile side = parseSideFile(files.sideFile, path);
    const bool isAsWritten = sha256(files.csv) == side.tableSha256;
    const Sheet sheet = readSheet({path, files.csv}, isAsWritten ? exportDialect() : Dialect());
    const Encoding& encoding = side.encoding;
    // By way of the points, so that even an edited table is spelt as the typed formats expect.
    const Table table = decodeRows(QueryReader(encoding).points(sheet), encoding);
    std::vector<OutputColumn> columns(table.columns.size());
    std::ranges::transform(table.columns, columns.begin(),
                           [](const Column& column) { return OutputColumn{column.name, column.kind}; });
    const bool isWeighted = sheet.columns.size() > columns.size() && sheet.columns.back().name == weightColumnName;
    if (isWeighted)
        columns.push_back({weightColumnName, ValueKind::Number});
    std::string bytes;
    TableFormatter formatter(path, columns, [&](std::string_view piece) { bytes += piece; });
    for (int row = 0; row < table.rows; ++row) {
        std::vector<std::string> cells = table.cells(row);
        for (const FeatureEncoding& feature : encoding.features) {
            // A number keeps every digit of its source, which the model's own floats lack.
            if (isAsWritten && feature.kind == ValueKind::Number && feature.part == DatePart::Whole)
                cells[feature.column] = sheet.columns[feature.column].cell(row);
        }
        if (isAsWritten && encoding.isRegression() && encoding.label->kind == ValueKind::Number)
            cells[encoding.labelColumn] = sheet.columns[encoding.labelColumn].cell(row);
        if (isWeighted)
            cells.push_back(sheet.columns.back().cell(row));
        formatter.add(cells);
    }
    formatter.finish();
    return isAsWritten ? withHashOf(std::move(bytes), files.sideFile) : ExportFiles{std::move(bytes), files.sideFile};
}

ExportFiles asCsv(const ExportFiles& stored, const Sheet& sheet, bool isAsWritten)
{
    if (!stored.csv.starts_with("PK\x03\x04") && !stored.csv.starts_with("PAR1") && !stored.csv.starts_with("\x1f\x8b"))
        return stored;
    const bool isGuarded = stored.csv.starts_with("\x1f\x8b");
    std::vector<std::string> cells(sheet.columns.size());
    std::ranges::transform(sheet.columns, cells.begin(), &SheetColumn::name);
    std::string csv = csvLine(cells);
    for (int row = 0; row < sheet.rows; ++row) {
        for (const SheetColumn& column : sheet.columns)
            csv += csvCell(column.cell(row), isGuarded) + (&column == &sheet.columns.back() ? '\n' : ',');
    }
    return isAsWritten ? withHashOf(std::move(csv), stored.sideFile) : ExportFiles{std::move(csv), stored.sideFile};
}

} // namespace icd
