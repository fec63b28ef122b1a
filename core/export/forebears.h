#pragma once

#include "core/export/export.h"
#include "core/interpreting/sheet.h"

namespace icd {

/// Exports that are to teach a new run.
class Forebears {
public:
    /// Throws InputError unless each is an export, and no two are the same.
    explicit Forebears(const std::vector<std::string>& paths);

    /// Starts an update with the rows of `fresh`, or without them a merge. The model is the first export's unless one
    /// is given, and the decision is theirs if they agree.
    Run startRun(const Sheet* fresh, const ColumnChoices& choices, const std::optional<NamedModel>& model,
                 RunOptions options, Device device, const StopToken& stop) const;

private:
    std::vector<Forebear> m_all;
    std::vector<Decision> m_decisions;
    Notes m_notes;
};

/// The share of a merge's held-out stand-ins at which its points predict the class that the exports do together.
double agreementOf(const Run& merge, const LabelledRows& points, const StopToken& stop = {});

} // namespace icd
