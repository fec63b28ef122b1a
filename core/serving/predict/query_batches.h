#pragma once

#include "core/data/encoding/queries.h"
#include "core/data/interpreting/source.h"
#include "core/serving/export/fitted_context.h"

namespace icd {

/// Reads queries a batch at a time in a context's terms, and watches them for drift.
class QueryBatches {
public:
    /// It reads the first batch's cells at once, for their columns' names.
    QueryBatches(std::unique_ptr<Source> source, const FittedContext& context, const ColumnChoices& choices,
                 int rowsPerBatch = 20'000);

    /// False at the end. Throws InputError if a column is absent.
    bool next();
    const Sheet& cells() const { return m_cells; }
    const Matrix& features() const { return m_features; }
    /// As QueryReader gives them. Call it once for a batch.
    Labels readLabels() { return m_reader.labels(m_cells); }

    /// Whether the rows so far are a table that the context was distilled from.
    bool wereLearnt() const { return std::ranges::count(m_sources, m_fingerprint) > 0; }

    double share() const { return m_source->share(); }
    Notes notes() const;

private:
    std::unique_ptr<Source> m_source;
    QueryReader m_reader;
    int m_rowsPerBatch;
    Sheet m_cells;
    bool m_isFirst = true;
    Matrix m_features;
    std::vector<Fingerprint> m_sources;
    Fingerprint m_fingerprint;
};

} // namespace icd
