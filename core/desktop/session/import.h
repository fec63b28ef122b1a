#pragma once

#include "core/data/reading/formats.h"

namespace icd {

/// One attempt to read a table, kept so that the user can change the options and try again.
struct Import {
    std::optional<TableFile> source = {};
    ReadOptions options = {};
    std::shared_ptr<const Sheet> sheet = {}; ///< Null if the file could not be cut into cells.
    std::shared_ptr<const Table> table = {}; ///< Null if the cells could not be interpreted.
    std::vector<std::string> summaries = {}; ///< One per column of `table`.
    std::optional<Note> problem = {};        ///< Why it cannot be distilled as it is.

    std::shared_ptr<const Table> origin = {}; ///< Where the cells come from if there is no source.
    std::vector<std::string> sheets = {};     ///< That the source has to choose from.

    /// Starts from a table that has no file behind it, such as a saved run's.
    static Import of(const std::shared_ptr<const Table>& table);

    /// Reads the file again only if the dialect has changed. Bad input becomes `problem`, not an exception.
    Import with(const ReadOptions& changed, int maxClasses, const ReportProgress& progress = {},
                const StopToken& stop = {}) const;
};

} // namespace icd
