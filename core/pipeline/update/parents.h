#pragma once

#include "core/data/interpreting/sheet.h"
#include "core/pipeline/export/export.h"

namespace icd {

/// Exports that are to teach a new run.
class Parents {
public:
    /// Throws InputError unless each is an export, and no two are the same.
    explicit Parents(const std::vector<std::string>& paths);

    /// Starts an update with the rows of `fresh`, or without them a merge. The model is the first export's unless one
    /// is given, and the decision is theirs if they agree.
    Run startRun(const Sheet* fresh, const ColumnChoices& choices, const std::optional<NamedModel>& model,
                 RunOptions options, Device device, const StopToken& stop) const;

private:
    std::vector<Parent> m_all;
    std::vector<Decision> m_decisions;
    Notes m_notes;
};

/// The share of a merge's held-out synthetic rows at which its points predict the class that the exports do together.
double agreementOf(const Run& merge, const LabelledRows& points, const StopToken& stop = {});

} // namespace icd
