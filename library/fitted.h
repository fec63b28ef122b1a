#pragma once

#include "core/data/interpreting/source.h"
#include "core/pipeline/export/export.h"
#include "icd/context.h"

namespace icd {

using OpenSource = std::function<std::unique_ptr<Source>(const Dialect&)>;

/// What Python's estimator asks for beyond the public options.
struct FitExtras {
    std::optional<NamedModel> model = {}; ///< In place of the options'.
    StopToken stop = {};
    std::function<void(const Run&)> afterStep = {};
    bool keepsRun = false;
    bool keepsRareClasses = false;
};

/// What stands behind both the public Context and Python's estimator. Whatever computes must be called on a compute
/// thread.
struct Fitted {
    LoadedContext loaded;
    Assessment assessment = {};
    std::vector<std::string> inputPaths = {}; ///< Which saving must not replace.
    std::optional<SavedRun> run = {};
    Predictor predictor{loaded.context};

    /// With no table to `open`, it merges the options' exports.
    static Fitted fit(const OpenSource& open, const v2::Options& options, Device device, const FitExtras& extras = {});
    /// `model` is in place of the export's own.
    static Fitted of(ContextRows rows, Device device, const std::optional<NamedModel>& model = {});

    v2::Predictions predict(const OpenSource& open, const v2::Reading& wishes, double interval,
                            const StopToken& stop = {}) const;
    void save(const std::string& path) const;
};

} // namespace icd
