#pragma once

#include "core/data/interpreting/column_builder.h"
#include "core/data/interpreting/source.h"
#include "core/data/reading/record_reader.h"

namespace icd {

/// What every file format has in common: rows of text become columns, within the limit on cells.
class RowSource : public Source {
public:
    RowSource(const RowSource&) = delete;
    RowSource& operator=(const RowSource&) = delete;

    Sheet readAll(const ReportProgress& progress, const StopToken& stop, int maxRows) final;
    Sheet readBatch(int maxRows) final;

protected:
    explicit RowSource(const Dialect& dialect) : m_keepsWrittenCells(dialect.keepsWrittenCells) {}

    /// With each column's name, and whatever the file declares about it.
    virtual Sheet emptySheet() const = 0;
    /// A guess, or 0.
    virtual double expectedRows() const = 0;
    /// At least a cell for each column, valid until the next call. False at the end. Every query needs an answer, so
    /// fewer rows are passed over among queries.
    virtual bool nextRow(Record& row, bool isQuery) = 0;
    /// Adds some of the next rows in a quicker way, if it can. Returns how many.
    virtual int addMany(std::vector<ColumnBuilder>& /*columns*/) { return 0; }

    /// What only the whole table shows.
    virtual void tidy(Sheet& /*sheet*/) const {}

private:
    bool m_keepsWrittenCells;
};

/// Throws InputError if a table of this size is past the limits.
void checkTableSize(const std::string& name, double rows, std::int64_t columns);

} // namespace icd
