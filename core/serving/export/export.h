#pragma once

#include "core/base/json.h"
#include "core/serving/export/fitted_context.h"

// A fitted context, to and from its two files.

namespace icd {

/// `cells` are its points, decoded. `record` holds what is only there for people to read, such as settings and scores.
ExportFiles filesOf(const FittedContext& context, Table cells, Json record);
/// In the format that the name asks for. Neither older file is replaced until both new ones are written.
void writeExport(const ExportFiles& files, const std::string& csvPath);

/// Gives it, and its side file, `decision` with the threshold that suits some held-out rows best.
void chooseThreshold(FittedContext& context, Decision decision, const Matrix& probabilities, const Labels& labels);

/// Even one that has been edited.
FittedContext readExport(const std::string& csvPath);
/// From files that are already in memory. `name` is for messages.
FittedContext parseExport(const ExportFiles& files, const std::string& name);

} // namespace icd
