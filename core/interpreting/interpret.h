#pragma once

#include "core/reading/sheet_reader.h"
#include "core/table/table.h"

namespace icd {

/// How the notes about missing numbers end.
inline constexpr const char* gapsBecomeTheMean = "the training rows' mean.";

/// Decides what each column is, and reports every guess and every change in the table's notes.
Table interpret(const Sheet& sheet, const ColumnChoices& choices = {}, const StopToken& stop = {});

inline Table readTable(TableSource source, const ReadOptions& options = {}, const ReportProgress& progress = {},
                       const StopToken& stop = {})
{
    return interpret(readSheet(std::move(source), options.dialect, progress, stop), options.columns, stop);
}

/// Whether the label is a measurement with too many values to be classes, which quantile classes would mend.
bool labelNeedsQuantiles(const Table& table);

/// The class of a value, given each class's upper end but the last's.
int quantileClassOf(double value, const std::vector<double>& edges);

} // namespace icd
