#pragma once

#include "core/data/interpreting/sheet.h"

namespace icd {

/// A column as categories, with spellings of the same thing merged under the commonest.
///
/// `naMeansMissing` says that another column of the file has settled what "NA" is.
Column readCategories(const SheetColumn& cells, Role role, const ColumnChoices& choices, bool naMeansMissing,
                      Notes& notes);

/// Into the order that readCategories gives.
void sortCategories(std::vector<std::string>& names);

/// The column with a code for every row, even if it holds plain numbers.
SheetColumn withCodes(const SheetColumn& cells);

/// Finds which of some known categories a cell means, however it is spelt.
class CategoryMatcher {
public:
    CategoryMatcher(const std::vector<std::string>& categories, int missingCode);

    /// One per spelling, and -1 where nothing matches.
    std::vector<int> match(const std::vector<Spelling>& spellings) const;

private:
    std::map<std::string, int, std::less<>> m_exact;
    std::map<std::string, int, std::less<>> m_alike;
    int m_missingCode;
    bool m_areTruthValues;
};

} // namespace icd
