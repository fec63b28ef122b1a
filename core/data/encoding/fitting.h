#pragma once

#include "core/data/encoding/encoding.h"

namespace icd {

/// What an encoding is fitted to.
struct EncodingBasis {
    std::vector<int> rows;
    /// These rows' categories and landmarks are listed: the same ones, or all that are to be learnt in the end.
    std::vector<int> listedRows = rows;
    std::optional<MinGroup> group = {}; ///< Without one, nothing is pooled and there are no landmarks.
    bool readsDateParts = false;
};

/// With no features yet.
Encoding fitLabel(const Table& table, const EncodingBasis& basis, Notes& notes);

/// It leaves out, with a note, the columns that are constant in the rows, or in all but a few.
Encoding fitEncoding(const Table& table, const EncodingBasis& basis, Notes& notes, const StopToken& stop = {});

} // namespace icd
