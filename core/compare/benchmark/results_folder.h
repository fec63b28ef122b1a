#pragma once

#include "core/compare/benchmark/summary.h"

namespace icd {

/// Where a benchmark keeps its results. Each table has a file of its own, so several processes can share one folder as
/// long as they take different tables.
class ResultsFolder {
public:
    /// Makes the folder if need be. Throws InputError if it holds results of other settings.
    ResultsFolder(const std::string& path, std::string settings);

    std::optional<TableResult> find(const std::string& name) const;
    /// Adds to what is stored for that table. Throws InputError if that came from another file or other weights.
    void add(TableResult table) const;
    void merge(const std::string& otherFolder) const;

    BenchmarkResults collect() const;
    /// results.json, scores.csv, summary.md and, if there is a trend, trend.svg.
    void writeReports(const BenchmarkResults& results) const;

private:
    std::string fileOf(const std::string& name) const;
    std::vector<TableResult> readTables(const std::filesystem::path& folder) const;

    std::filesystem::path m_path;
    std::string m_settings;
};

} // namespace icd
