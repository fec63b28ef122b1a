#include "core/serving/predict/query_batches.h"

#include <utility>

namespace icd {

QueryBatches::QueryBatches(std::unique_ptr<Source> source, const FittedContext& context, const ColumnChoices& choices,
                           int rowsPerBatch)
    : m_source(std::move(source)), m_reader(context.encoding, choices), m_rowsPerBatch(rowsPerBatch),
      m_cells(m_source->readBatch(rowsPerBatch)), m_sources(context.sources)
{
    m_reader.watchForDrift(context.points.features);
}

bool QueryBatches::next()
{
    if (!std::exchange(m_isFirst, false))
        m_cells = m_source->readBatch(m_rowsPerBatch);
    m_features = m_reader.features(m_cells); // Even with no rows, a column may be absent.
    m_fingerprint += fingerprintOf(m_cells, m_cells.rows);
    return m_cells.rows > 0;
}

Notes QueryBatches::notes() const
{
    Notes notes = m_source->notes();
    append(notes, m_reader.notes());
    return notes;
}

} // namespace icd
