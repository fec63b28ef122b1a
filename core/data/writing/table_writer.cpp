#include "core/data/writing/table_writer.h"

#include "core/base/error.h"
#include "core/data/interpreting/dates.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/parquet/parquet.h"
#include "core/data/writing/csv_writer.h"
#include "core/data/writing/workbook_encoder.h"

#include <algorithm>
#include <iostream>
#include <zlib.h>

namespace icd {
namespace {

bool hasSuffix(const std::string& path, std::string_view suffix)
{
    return asciiLower(path).ends_with(suffix);
}

double typedValueOf(const std::string& cell, ValueKind kind)
{
    std::optional<double> value;
    if (kind == ValueKind::Number)
        value = parseBareNumber(cell, '.');
    else if (kind == ValueKind::Time)
        value = parseClockTime(cell);
    else if (kind != ValueKind::Category)
        value = parseDate(cell).value_or(WrittenDate()).dayFirst;
    return value.value_or(std::nan(""));
}

} // namespace

bool namesPlainCsv(const std::string& path)
{
    return !hasSuffix(path, ".gz") && !hasSuffix(path, ".parquet") && !hasSuffix(path, ".xlsx");
}

TableFormatter::TableFormatter(const std::string& path, std::vector<OutputColumn> columns, Sink sink)
    : m_path(path), m_columns(std::move(columns)), m_sink(std::move(sink)), m_compressed(nullptr, gzclose)
{
    const std::string scratch = namesPlainCsv(path) ? "" : m_scratch.emplace().path();
    reportingFailure([&] {
        if (hasSuffix(path, ".parquet"))
            m_encoder = parquetLibrary(path).create(scratch, m_columns);
        else if (hasSuffix(path, ".xlsx"))
            m_encoder = createWorkbook(scratch, m_columns);
        else if (hasSuffix(path, ".gz"))
            m_compressed.reset(gzopen(scratch.c_str(), "wb"));
        if (m_encoder)
            return;
        std::vector<std::string> names(m_columns.size());
        std::ranges::transform(m_columns, names.begin(), &OutputColumn::name);
        writeText(csvLine(names));
    });
}

void TableFormatter::add(const std::vector<std::string>& cells)
{
    reportingFailure([&] {
        if (m_encoder) {
            std::vector<double> values(cells.size());
            for (std::size_t column = 0; column < cells.size(); ++column)
                values[column] = typedValueOf(cells[column], m_columns[column].kind);
            m_encoder->add(cells, values);
            return;
        }
        std::string line;
        for (std::size_t column = 0; column < cells.size(); ++column)
            line += fmt::format("{}{}", column > 0 ? "," : "", csvCell(cells[column], m_columns[column].isVerbatim));
        writeText(line + '\n');
    });
}

void TableFormatter::finish()
{
    reportingFailure([&] {
        if (m_encoder)
            m_encoder->finish();
        if (m_compressed && gzclose(m_compressed.release()) != Z_OK)
            throw std::runtime_error("compressing failed");
    });
    if (m_scratch)
        m_scratch->readBack(m_sink);
}

void TableFormatter::writeText(const std::string& text)
{
    if (!m_scratch)
        m_sink(text);
    else if (gzwrite(m_compressed.get(), text.data(), static_cast<unsigned>(text.size())) == 0)
        throw std::runtime_error("compressing failed");
}

void TableFormatter::reportingFailure(const std::function<void()>& action) const
{
    try {
        action();
    } catch (const Error&) {
        throw;
    } catch (const std::runtime_error& fault) {
        throw Error("cannot-write", fmt::format("Cannot write {} ({})", m_path, printable(fault.what(), 150)),
                    "check that the temporary folder has free space");
    }
}

TableWriter::TableWriter(const std::string& path, std::vector<OutputColumn> columns)
    : m_file(path == standardStream ? nullptr : std::make_unique<OutputFile>(path)),
      m_heldBack(m_file ? nullptr : std::make_unique<ScratchFile>()),
      m_formatter(path, std::move(columns), [file = m_file.get(), heldBack = m_heldBack.get()](std::string_view bytes) {
          if (file != nullptr)
              file->write(bytes);
          else
              heldBack->write(bytes);
      })
{
}

void TableWriter::commit()
{
    m_formatter.finish();
    if (m_file)
        m_file->commit();
    else
        m_heldBack->readBack([](std::string_view bytes) { std::cout << bytes; });
}

void writeTable(const Table& table, const std::string& path)
{
    std::vector<OutputColumn> columns(table.columns.size());
    std::ranges::transform(table.columns, columns.begin(),
                           [](const Column& column) { return OutputColumn{column.name, column.kind}; });
    TableWriter writer(path, std::move(columns));
    for (int row = 0; row < table.rows; ++row)
        writer.add(table.cells(row));
    writer.commit();
}

} // namespace icd
