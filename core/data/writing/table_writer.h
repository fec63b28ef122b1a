#pragma once

#include "core/base/platform/files.h"
#include "core/base/platform/scratch_file.h"
#include "core/data/table/table_encoder.h"

#include <optional>

struct gzFile_s;

namespace icd {

/// Whether a table that is written under this name is plain CSV: not .gz, .parquet or .xlsx.
bool namesPlainCsv(const std::string& path);

/// Turns rows into the bytes of the format that a file's name asks for.
class TableFormatter {
public:
    using Sink = std::function<void(std::string_view)>;

    TableFormatter(const std::string& path, std::vector<OutputColumn> columns, Sink sink);

    /// Numbers and dates are spelt as in an export.
    void add(const std::vector<std::string>& cells);
    void finish();

private:
    void writeText(const std::string& text);
    void reportingFailure(const std::function<void()>& action) const;

    std::string m_path;
    std::vector<OutputColumn> m_columns;
    Sink m_sink;
    std::optional<ScratchFile> m_scratch; ///< What the libraries write into.
    std::unique_ptr<TableEncoder> m_encoder;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> m_compressed;
};

/// A table in a file, or on standard output for "-". Nothing shows in either until it is whole.
class TableWriter {
public:
    TableWriter(const std::string& path, std::vector<OutputColumn> columns);

    void add(const std::vector<std::string>& cells) { m_formatter.add(cells); }
    void commit();

private:
    std::unique_ptr<OutputFile> m_file;
    std::unique_ptr<ScratchFile> m_heldBack;
    TableFormatter m_formatter;
};

void writeTable(const Table& table, const std::string& path);

} // namespace icd
