#pragma once

#include "core/findings/finding_table.h"

namespace icd {

/// Which real rows to list, and in what order.
struct RowQuery {
    enum Which : std::uint8_t { All, Mistakes, Selected };

    Which which = All;
    /// Conditions with " and " between them. Each is text that any cell holds, or such as "Age > 60" or "Sex = male".
    std::string filter = {};
    int sortColumn = -1; ///< Of the list.
    bool isDescending = false;

    bool operator==(const RowQuery&) const = default;
};

/// After these come the table's other columns, the ignored ones too.
enum ListedColumn : std::uint8_t {
    ListedNumber,
    ListedLabel,
    ListedPrediction,
    ListedDetail,
    ListedHeldOut,
    FirstListedCell
};

struct RowList {
    std::shared_ptr<const Dataset> data;
    std::vector<int> rows;
    FindingTable table; ///< Of any of RealRows, by its number there.
};

/// Those of `rows` that pass the query's filter. Without findings, they have no predictions.
RowList listRows(const std::shared_ptr<const Dataset>& data, const std::shared_ptr<const Findings>& findings,
                 const Decision& decision, std::vector<int> rows, const RowQuery& query, const StopToken& stop);

} // namespace icd
