#pragma once

#include "core/data/encoding/queries.h"
#include "core/pipeline/run.h"

namespace icd {

/// What a run is for, and all that predicting needs.
struct FittedContext {
    Encoding encoding;
    LabelledRows points; ///< Exactly as an export holds them.
    NamedModel model;
    Decision decision = {};

    static FittedContext of(const Run& run, const Snapshot& snapshot);
};

/// A fitted context that its model has read, and that now answers queries a batch at a time.
class Predictor {
public:
    explicit Predictor(const FittedContext& context, const StopToken& stop = {});

    /// Encoded rows to what PreparedContext::answers gives.
    Matrix answers(const Matrix& rows, const StopToken& stop = {}, double interval = usualInterval) const;

    static constexpr int rowsPerBatch = 20'000;

private:
    PreparedContext m_prepared;
};

} // namespace icd
