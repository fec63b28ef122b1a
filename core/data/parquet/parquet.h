#pragma once

#include "core/data/table/table_encoder.h"

#include <optional>

// Parquet, through Apache Arrow. That is 50 MB of libraries, so it is a module that is loaded when a file needs it, and
// that a build may lack. The module links nothing of ours, and throws only standard exceptions:
// std::length_error for a file that would expand too far.

namespace icd {

struct ParquetColumn {
    std::string name;
    std::optional<ValueKind> kind = {}; ///< Empty where the cells' text says it well enough, as for dates.
    std::optional<Role> role = {};
};

class ParquetFile {
public:
    virtual ~ParquetFile() = default;

    virtual std::vector<ParquetColumn> columns() const = 0;
    virtual std::int64_t rows() const = 0;
    /// The next row, as a CSV would spell it. False at the end.
    virtual bool next(std::vector<std::string>& cells) = 0;
};

struct ParquetLibrary {
    std::unique_ptr<ParquetFile> (*open)(const std::string& path, bool keepsStoredNumbers); ///< As in a Dialect.
    std::unique_ptr<TableEncoder> (*create)(const std::string& path, const std::vector<OutputColumn>& columns);
};

/// Throws InputError, naming `file`, if this build has no such module.
const ParquetLibrary& parquetLibrary(const std::string& file);

} // namespace icd
