#pragma once

#include "core/findings/real_rows.h"

namespace icd {

/// One column's values, cut into a few ranges or categories. A category or a number is named only if a group shares it.
struct Binning {
    struct Bin {
        std::string name; ///< Such as "male", "20 to 30" or "missing".
        bool isOneValue = true;
        std::string upperEnd = {}; ///< Of a range, which holds it. The last has none.
    };
    static constexpr std::uint8_t unknown = 255;

    std::string title;
    std::vector<Bin> bins = {};
    int rising = 0;                          ///< The first so many bins are numbers, in order.
    std::vector<std::uint8_t> binOfRow = {}; ///< For each of RealRows.

    int size() const { return static_cast<int>(bins.size()); }
    /// Whether its values name kinds of rows, as categories and flags do, more than they measure them.
    bool namesKinds() const;
    /// Such as "Sex is male".
    std::string nameOf(int bin) const { return title + " is " + bins[bin].name; }
    std::vector<int> rowsIn(int bin) const;
    /// Those of `rows`, bin by bin.
    std::vector<std::vector<int>> sort(const std::vector<int>& rows) const;
};

/// Of any column of the table, whatever its role. `group` is that of RealRows.
Binning binningOf(const Dataset& data, const MinGroup& group, int column, DatePart part = DatePart::Whole);

} // namespace icd
