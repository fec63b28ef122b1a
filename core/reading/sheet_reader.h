#pragma once

#include "core/base/error.h"
#include "core/reading/layout.h"
#include "core/interpreting/sheet.h"
#include "core/reading/text_source.h"

namespace icd {

class ColumnBuilder;

/// Reads a file's rows into sheets: all at once, or a batch at a time for a file of any length.
class SheetReader {
public:
    SheetReader(TableSource source, const Dialect& dialect);
    SheetReader(const SheetReader&) = delete;
    SheetReader& operator=(const SheetReader&) = delete;

    /// The whole table, within the limit on cells.
    Sheet readAll(const ReportProgress& progress = {}, const StopToken& stop = {});

    /// The next rows; none at the end. A row of bare separators counts, so that answers stay in step with queries.
    Sheet readBatch(int maxRows);

    double share() const { return m_text.share(); }
    /// About all that has been read so far.
    Notes notes() const;

private:
    /// Rows that were left out for one reason.
    struct Skipped {
        std::int64_t rows = 0;
        std::int64_t firstLine = 0;

        void add(std::int64_t line) { firstLine = rows++ == 0 ? line : firstLine; }
    };

    bool nextRow(bool keepBlankRows);
    bool isRow(bool keepBlankRows);
    Sheet emptySheet() const;
    std::vector<ColumnBuilder> builders() const;
    static void addRow(const Record& row, std::vector<ColumnBuilder>& columns);
    void checkLength(std::int64_t rows) const;

    Dialect m_dialect;
    TextSource m_text;
    Layout m_layout;
    double m_estimatedRows = 0; ///< The rows that the whole file would have if it went on as it starts.
    RecordReader m_records;
    Record m_row;
    Skipped m_misfits, m_comments, m_repeatedHeaders, m_totals;
};

inline Sheet readSheet(TableSource source, const Dialect& dialect = {}, const ReportProgress& progress = {},
                       const StopToken& stop = {})
{
    return SheetReader(std::move(source), dialect).readAll(progress, stop);
}

} // namespace icd
