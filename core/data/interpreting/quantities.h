#pragma once

#include "core/data/interpreting/dates.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/sheet.h"

namespace icd {

/// What a column's cells are as numbers or dates, whether or not it will be used so.
class QuantityReading {
public:
    /// `known` is how the training rows were written. It decides what queries leave in doubt.
    QuantityReading(const SheetColumn& cells, const DecimalHint& decimal, const ColumnChoices& choices,
                    const Notation* known = nullptr);

    /// Whether that is what the column holds, a few stray words aside.
    bool isConvincing() const;
    /// Whether it holds more quantities than words.
    bool isMostlyQuantities() const { return m_quantityRows > m_unknownRows; }
    /// The first cell that is neither a quantity nor missing.
    const Spelling* firstUnknown() const { return m_firstUnknown; }
    int unknownRows() const { return m_unknownRows; }
    /// If its numbers are in several, and so cannot be compared.
    const std::vector<std::string>& mixedUnits() const { return m_mixedUnits; }
    /// If the dates show which of day and month comes first.
    std::optional<DateOrder> dateOrderShown() const { return m_dateOrderShown; }

    /// Unknown cells become missing values. Throws InputError if the cells have two readings and nothing decides
    /// between them.
    Column column(Notes& notes) const;

private:
    void readNumbers(const DecimalHint& decimal, bool isQuery);
    void readDates(std::optional<DateOrder> given, bool knowsCentury);
    void chooseCentury(std::vector<std::optional<WrittenDate>>& dates, const std::set<int>& shortYears);
    void readTimes(bool hasWords);
    void takeNumbers(const std::vector<std::optional<WrittenNumber>>& numbers,
                     const std::map<std::string, int>& rowsWithUnit, char mark);
    void takeDates(const std::vector<std::optional<WrittenDate>>& dates, std::optional<DateOrder> order,
                   bool orderWasGiven);
    void countUnknown();
    bool isMissing(std::size_t code) const { return m_isMissing[code]; }

    const SheetColumn& m_cells;
    std::vector<bool> m_isMissing;
    std::vector<double> m_values;    ///< One per spelling; NaN for a missing value or an unknown cell.
    std::vector<double> m_sentinels; ///< Numbers that the user says are missing values.
    ValueKind m_kind = ValueKind::Number;
    Notation m_notation;
    Notes m_notes;
    std::vector<std::string> m_mixedUnits;
    std::optional<Note> m_ambiguity;
    std::optional<DateOrder> m_dateOrderShown;
    bool m_looksLikeCodes = false;
    int m_quantityRows = 0;
    int m_distinctQuantities = 0;
    int m_unknownRows = 0;
    int m_distinctBounds = 0;
    const Spelling* m_firstUnknown = nullptr;
};

} // namespace icd
