#include "core/data/reading/parquet_source.h"

#include "core/base/platform/files.h"
#include "core/data/parquet/parquet.h"
#include "core/data/reading/column_names.h"
#include "core/data/reading/row_source.h"

#include <ranges>

namespace icd {
namespace {

/// One file of a table, with the cells that the names of its folders give to all its rows.
struct ParquetPart {
    std::string path;
    std::vector<std::pair<std::string, std::string>> partition = {};
};

class ParquetSource final : public RowSource {
public:
    ParquetSource(ByteStream bytes, std::vector<ParquetPart> parts, const Dialect& dialect, Notes notes)
        : RowSource(dialect), m_bytes(std::move(bytes)), m_parts(std::move(parts)),
          m_keepsStoredNumbers(dialect.keepsStoredNumbers), m_notes(std::move(notes))
    {
        if (m_parts.empty())
            m_parts.push_back({m_bytes.seekablePath()});
        std::vector<std::string> names;
        for (const ParquetPart& part : std::views::reverse(m_parts)) { // The first stays open.
            openPart(part);
            m_rows += static_cast<double>(std::max<std::int64_t>(0, m_file->rows()));
            m_columns.clear();
            for (const ParquetColumn& column : m_file->columns())
                m_columns.push_back({column.name, {}, {}, {}, column.kind, column.role});
            for (const auto& [name, value] : part.partition)
                m_columns.push_back({name, {}, {}, {}});
            if (!names.empty() && !std::ranges::equal(names, m_columns, {}, {}, &SheetColumn::name))
                throw InputError("different-tables",
                                 fmt::format("The parts of {} have different columns", m_bytes.name()),
                                 "keep one table's files in the folder");
            names.resize(m_columns.size());
            std::ranges::transform(m_columns, names.begin(), &SheetColumn::name);
        }
        if (m_columns.empty())
            throw InputError("no-columns", m_bytes.name() + " has no columns", "choose a file that has a table in it");
        checkTableSize(m_bytes.name(), 0, std::ssize(m_columns));
        settleNames(m_columns, true, m_notes);
    }

    double share() const override { return static_cast<double>(m_rowsRead) / std::max(1.0, expectedRows()); }
    Notes notes() const override { return m_notes; }

private:
    Sheet emptySheet() const override { return {m_bytes.name(), 0, m_columns, {'.', true}, {}, m_bytes.path()}; }
    double expectedRows() const override { return m_rows; }

    void openPart(const ParquetPart& part)
    {
        const ParquetLibrary& library = parquetLibrary(m_bytes.name());
        refusingDamage([&] { m_file = library.open(part.path, m_keepsStoredNumbers); });
    }

    bool nextRow(Record& row, bool /*isQuery*/) override
    {
        bool isThere = false;
        refusingDamage([&] { isThere = m_file->next(m_cells); });
        while (!isThere && m_part + 1 < m_parts.size()) {
            openPart(m_parts[++m_part]);
            refusingDamage([&] { isThere = m_file->next(m_cells); });
        }
        for (const auto& [name, value] : m_parts[m_part].partition)
            m_cells.push_back(value);
        row.line = m_rowsRead += isThere ? 1 : 0;
        row.written.assign(m_cells.begin(), m_cells.end());
        row.cells.resize(m_cells.size());
        std::ranges::transform(row.written, row.cells.begin(), withoutPadding);
        return isThere;
    }

    void refusingDamage(const std::function<void()>& action) const
    {
        try {
            action();
        } catch (const std::length_error&) {
            throw InputError("texts-too-long",
                             m_bytes.name() + " has texts past the limit of 64 MiB and 2,000 bytes a cell",
                             "leave that column out");
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& fault) {
            throw InputError(
                "damaged-parquet",
                fmt::format("{} cannot be read as Parquet ({})", m_bytes.name(), printable(fault.what(), 150)),
                "copy or download it again");
        }
    }

    ByteStream m_bytes;
    std::vector<ParquetPart> m_parts;
    std::size_t m_part = 0;
    bool m_keepsStoredNumbers;
    double m_rows = 0;
    Notes m_notes;
    std::unique_ptr<ParquetFile> m_file;
    std::vector<SheetColumn> m_columns;
    std::vector<std::string> m_cells;
    std::int64_t m_rowsRead = 0;
};

} // namespace

std::unique_ptr<Source> openParquet(ByteStream bytes, const Dialect& dialect, Notes notes)
{
    return std::make_unique<ParquetSource>(std::move(bytes), std::vector<ParquetPart>(), dialect, std::move(notes));
}

std::unique_ptr<Source> openParquetFolder(const std::string& folder, const Dialect& dialect)
{
    namespace fs = std::filesystem;
    std::vector<ParquetPart> parts;
    std::error_code unreadable;
    for (fs::recursive_directory_iterator entry(folder, unreadable), end; entry != end; entry.increment(unreadable)) {
        const std::string name = entry->path().filename().string();
        if (name.find('=') == std::string::npos)
            entry.disable_recursion_pending();
        if (!name.ends_with(".parquet") || name.starts_with('.') || name.starts_with('_') ||
            !isPlainFile(entry->path()))
            continue;
        ParquetPart& part = parts.emplace_back(ParquetPart{entry->path().string()});
        for (const fs::path& step : entry->path().lexically_relative(folder).parent_path()) {
            const std::string pair = step.string();
            const std::string value = pair.substr(pair.find('=') + 1);
            part.partition.emplace_back(pair.substr(0, pair.find('=')),
                                        value == "__HIVE_DEFAULT_PARTITION__" ? "" : value);
        }
    }
    if (parts.empty())
        return {};
    std::ranges::sort(parts, {}, &ParquetPart::path);
    const Notes notes{
        {"parts-joined", fmt::format("The table is the folder's {}", counted(std::ssize(parts), "Parquet file"))}};
    return std::make_unique<ParquetSource>(ByteStream(TableFile{folder, ""}), std::move(parts), dialect, notes);
}

} // namespace icd
