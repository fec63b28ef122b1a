#pragma once

#include "core/data/writing/table_writer.h"
#include "core/serving/predict/prediction_job.h"
#include "core/serving/predict/query_batches.h"

namespace icd {

/// Takes a job's queries a batch at a time, and writes a row for each: the cells that are to be kept, then its answer.
class QueryStream : public QueryBatches {
public:
    QueryStream(const PredictionJob& job, const FittedContext& context, const std::vector<OutputColumn>& answers,
                const StopToken& stop);

    /// For each row of the batch in turn.
    void write(int row, const std::vector<std::string>& answer);
    /// Puts the output in its place, unless the job is strict and the queries have drifted. Returns the notes on them.
    Notes finish();

private:
    bool m_isStrict;

    std::vector<int> m_kept;
    std::optional<TableWriter> m_out;
    Notes m_notes;
};

} // namespace icd
