#pragma once

#include "core/data/table/table.h"

namespace icd {

struct OutputColumn {
    std::string name;
    ValueKind kind = ValueKind::Category;
    bool isVerbatim = false; ///< Its cells go into a CSV as they are, even if a spreadsheet would run them.
};

/// Writes the rows of a format that has types.
class TableEncoder {
public:
    virtual ~TableEncoder() = default;

    /// `values` has the number or days of each cell that is one, and NaN elsewhere.
    virtual void add(const std::vector<std::string>& texts, const std::vector<double>& values) = 0;
    virtual void finish() = 0;
};

} // namespace icd
