#pragma once

#include "core/base/json.h"
#include "core/pipeline/export/assessment.h"
#include "core/pipeline/predict/predictor.h"

namespace icd {

/// The two files that hold a fitted context.
struct ExportFiles {
    std::string csv;
    std::string sideFile;
};

/// Those files, and what to tell the user about them.
struct Export : ExportFiles, Assessment {
    LabelledRows written; ///< The points, as `csv` and its side file give them back.
    int step = 0;
};

enum class Copies : std::uint8_t { Allowed, KeptAway };

/// Throws InputError now if the table leaves no room to keep points away, so that no run is wasted.
void checkRoomFor(Copies copies, const Run& run);

/// A stop leaves the files whole, but their assessment not.
Export makeExport(const Run& run, const Snapshot& snapshot, const StopToken& stop = {},
                  Copies copies = Copies::Allowed);

/// Of a finished run on all rows, with the `earlier` scores of the run that it came from.
Export makeAllRowsExport(const Run& whole, const Assessment& earlier, const StopToken& stop = {},
                         Copies copies = Copies::Allowed);

/// `distilled`, `random` and `gain`, each with its intervals.
Json testToJson(const Assessment& found, const std::vector<std::string>& classes);

/// In the format that the name asks for. Neither older file is replaced until both new ones are written.
void writeExport(const ExportFiles& files, const std::string& csvPath);

struct LoadedContext {
    FittedContext context;
    Notes notes;
    ExportFiles files = {}; ///< As they were read. Empty for a plain table.
};

/// A context without its model.
struct ContextRows {
    Encoding encoding;
    LabelledRows points;
    Notes notes;
    StoredModel model = {};
    Decision decision = {};
    ExportFiles files = {};
};

ContextRows readExportRows(const std::string& csvPath);
/// From a CSV and a side file that are already in memory. `name` is for messages.
ContextRows exportRowsOf(const ExportFiles& files, const std::string& name);

/// Reads an export, even one that has been edited. `model` is `automaticModel` for its own.
LoadedContext loadExport(const std::string& csvPath, const std::string& model, Device device);
LoadedContext withModel(ContextRows rows, const std::string& model, Device device);

} // namespace icd
