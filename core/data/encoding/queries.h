#pragma once

#include "core/data/encoding/drift.h"
#include "core/data/encoding/encoding.h"
#include "core/data/interpreting/sheet.h"

namespace icd {

/// Interprets any source's cells in the terms of an encoding that is already fixed, matching columns by name.
class QueryReader {
public:
    explicit QueryReader(Encoding encoding, ColumnChoices choices = {});

    /// From now on, the notes say which columns are unlike those that these points stand for.
    void watchForDrift(const Matrix& points) { m_drift.emplace(m_encoding, points); }

    /// Throws InputError, naming the columns that are absent.
    Matrix features(const Sheet& sheet);

    /// Those of the stratum -1 are missing or unknown. There are none if the sheet has no such column.
    Labels labels(const Sheet& sheet);
    LabelledRows rows(const Sheet& sheet) { return {features(sheet), labels(sheet)}; }
    /// The same for a context. Throws InputError unless each has a known label.
    LabelledRows points(const Sheet& sheet);

    /// About all the sheets so far.
    Notes notes() const;

private:
    struct UnknownCells {
        std::int64_t cells = 0;
        Spelling first;
    };

    std::vector<int> classesOf(const SheetColumn& cells, const DecimalHint& decimal);
    std::vector<float> numbersOf(const SheetColumn& cells, const DecimalHint& decimal, const FeatureEncoding& label);
    Column quantities(const SheetColumn& cells, const DecimalHint& decimal, int feature);
    /// `feature` is -1 for the label.
    std::vector<int> categories(const SheetColumn& cells, int feature);
    void countUnknown(const std::string& column, const Spelling& spelling, int cells);

    Encoding m_encoding;
    ColumnChoices m_choices;

    std::optional<DriftWatch> m_drift;
    std::map<std::string, UnknownCells> m_unknownCells;
    std::int64_t m_missingCells = 0;
};

/// Those of a sheet's rows that have a known label, in random order. Throws InputError if none has.
LabelledRows readTestRows(const Sheet& sheet, const Encoding& encoding, const ColumnChoices& choices, Notes& notes);

} // namespace icd
