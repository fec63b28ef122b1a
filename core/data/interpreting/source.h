#pragma once

#include "core/base/error.h"
#include "core/data/interpreting/sheet.h"

namespace icd {

/// Where columns come from: a file of some format, or a caller's memory. A source is read once, as a pipe must be.
class Source {
public:
    virtual ~Source() = default;

    /// The whole table, within the limit on cells, or as much as shows that it has more than `maxRows` rows.
    virtual Sheet readAll(const ReportProgress& progress, const StopToken& stop, int maxRows) = 0;
    /// The next rows; none at the end. A row with nothing in it counts, so that answers stay in step with queries.
    virtual Sheet readBatch(int maxRows) = 0;

    /// How much has been read, from 0 to 1.
    virtual double share() const = 0;
    /// About all that has been read so far.
    virtual Notes notes() const = 0;
};

inline constexpr int anyRows = std::numeric_limits<int>::max();

} // namespace icd
