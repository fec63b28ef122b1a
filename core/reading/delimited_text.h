#pragma once

#include "core/reading/layout.h"
#include "core/reading/text_stream.h"

namespace icd {

class ColumnBuilder;

/// CSV and its relatives, of any length.
class DelimitedText final : public Source {
public:
    DelimitedText(TableFile source, const Dialect& dialect);
    DelimitedText(const DelimitedText&) = delete;
    DelimitedText& operator=(const DelimitedText&) = delete;

    Sheet readAll(const ReportProgress& progress, const StopToken& stop, int maxRows) override;
    Sheet readBatch(int maxRows) override;
    double share() const override { return m_text.share(); }
    Notes notes() const override;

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
    TextStream m_text;
    Layout m_layout;
    double m_estimatedRows = 0; ///< The rows that the whole file would have if it went on as it starts.
    RecordReader m_records;
    Record m_row;
    Skipped m_misfits, m_comments, m_repeatedHeaders, m_totals;
};

} // namespace icd
