#include "core/data/reading/parquet_source.h"

#include "core/data/parquet/parquet.h"
#include "core/data/reading/column_names.h"
#include "core/data/reading/row_source.h"

namespace icd {
namespace {

class ParquetSource final : public RowSource {
public:
    ParquetSource(ByteStream bytes, const Dialect& dialect, Notes notes)
        : RowSource(dialect), m_bytes(std::move(bytes)), m_notes(std::move(notes))
    {
        const ParquetLibrary& library = parquetLibrary(m_bytes.name());
        const std::string path = m_bytes.seekablePath();
        refusingDamage([&] { m_file = library.open(path); });
        for (const ParquetColumn& column : m_file->columns())
            m_columns.push_back({column.name, {}, {}, {}, column.kind, column.role});
        if (m_columns.empty())
            throw InputError("no-columns", m_bytes.name() + " has no columns", "choose a file that has a table in it");
        checkTableSize(m_bytes.name(), 0, std::ssize(m_columns));
        settleNames(m_columns, true, m_notes);
    }

    double share() const override { return static_cast<double>(m_rowsRead) / std::max(1.0, expectedRows()); }
    Notes notes() const override { return m_notes; }

private:
    Sheet emptySheet() const override { return {m_bytes.name(), 0, m_columns, {'.', true}, {}, m_bytes.path()}; }
    double expectedRows() const override { return static_cast<double>(std::max<std::int64_t>(0, m_file->rows())); }

    bool nextRow(Record& row, bool /*isQuery*/) override
    {
        bool isThere = false;
        refusingDamage([&] { isThere = m_file->next(m_cells); });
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
        } catch (const std::exception& fault) {
            throw InputError(
                "damaged-parquet",
                fmt::format("{} cannot be read as Parquet ({})", m_bytes.name(), printable(fault.what(), 150)),
                "copy or download it again");
        }
    }

    ByteStream m_bytes;
    Notes m_notes;
    std::unique_ptr<ParquetFile> m_file;
    std::vector<SheetColumn> m_columns;
    std::vector<std::string> m_cells;
    std::int64_t m_rowsRead = 0;
};

} // namespace

std::unique_ptr<Source> openParquet(ByteStream bytes, const Dialect& dialect, Notes notes)
{
    return std::make_unique<ParquetSource>(std::move(bytes), dialect, std::move(notes));
}

} // namespace icd
