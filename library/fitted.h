#pragma once

#include "core/pipeline/pipeline.h"
#include "core/pipeline/predict/predictor.h"
#include "icd/context.h"

namespace icd {

/// What stands behind both the public Context and Python's estimator.
struct Fitted {
    Predictor predictor;
    Assessment assessment = {};
    std::vector<PointSummary> summaries = {};
    std::vector<std::string> inputPaths = {}; ///< Which saving must not replace.

    // These two must be called on a compute thread.
    /// Takes a run to its end and exports it. `deviceWish` is what the caller asked for.
    static Fitted of(Run& run, const Monitor& monitor, const std::string& deviceWish);
    /// `model` is in place of the export's own.
    static Fitted of(FittedContext context, Device device, const std::optional<NamedModel>& model = {});

    const FittedContext& context() const { return predictor.context(); }
    /// Portable rows that were made here end in their weights.
    v2::Columns points() const;
    Notes notes() const;
    /// On any thread.
    v2::Predictions predict(const OpenSource& open, const v2::Reading& wishes, double interval,
                            const StopToken& stop = {}, Wording wording = nullptr) const;
    void save(const std::string& path) const;
};

} // namespace icd
