#pragma once

#include "core/run/run.h"

namespace icd {

inline constexpr const char* notAnonymised =
    "An export is not anonymised: its points start as real rows, and may stay close to them.";

/// The two files of an export, and what to tell the user about them.
struct Export {
    std::string csv;
    std::string sideFile;
    LabelledRows written; ///< `csv`, read back, with the side file's tuning.
    int step = 0;
    Scores distilled;             ///< Test scores of `csv`, read back.
    Scores random;                ///< Of equally many random training rows.
    Scores unrounded;             ///< Of the best step before any category was settled or rounded.
    std::vector<float> distances; ///< From each point to its nearest training row, in standard deviations.

    /// A sentence about `distances`.
    std::string closeness() const;
};

/// Points as whoever reads their export gets them: rounded to categories and to written numbers.
LabelledRows asExported(const LabelledRows& points, const Encoding& encoding);

Export makeExport(const Run& run, const Snapshot& snapshot, const StopToken& stop = {});

/// Throws InputError now if `writeExport` could not start, so that no run is wasted.
void checkExportPath(const std::string& csvPath);

/// Neither older file is replaced until both new ones are written.
void writeExport(const Export& files, const std::string& csvPath);

/// Reads the CSV of an export exactly as it was written, with no guessing.
Dialect exportDialect();

} // namespace icd
