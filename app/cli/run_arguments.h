#pragma once

#include "app/common/computing.h"
#include "app/common/progress_line.h"
#include "app/common/terminal.h"
#include "core/base/platform/process.h"
#include "core/pipeline/update/parents.h"

// What distill, compare and benchmark share.

namespace icd::cli {

RunOptions runOptionsOf(const Arguments& arguments);

/// Starts runs on tables. Wrong options, and a model that cannot be opened, are reported before any table is read.
class RunStarter {
public:
    RunStarter(const Arguments& arguments, Device device);
    /// `guardsAgainstLeaks` overrules the recipe's, to repeat the split of stored results.
    Run start(const std::string& path, const StopToken& stop, std::optional<bool> guardsAgainstLeaks = {}) const;
    Run update(const std::string& earlier, const std::string& path, const StopToken& stop) const;
    Run merge(const std::vector<std::string>& exports, const StopToken& stop) const;
    /// The SHA-256 of the weights that a table would get, if `suited` is the model that suits it.
    std::string weightsFor(const std::string& suited) const;

private:
    RunOptions m_options;
    ReadOptions m_reading;
    Device m_device;
    std::optional<NamedModel> m_model; ///< Empty if each table decides.
};

void prepareWithProgress(Run& run, const StopToken& stop);
/// Takes the run to its end with a line of progress, and calls `afterStep` after each step.
void finishWithProgress(
    Run& run, const StopToken& stop, bool watched = false, const std::function<void()>& afterStep = [] {});

} // namespace icd::cli
