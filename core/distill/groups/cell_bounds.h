#pragma once

#include "core/base/matrix.h"

namespace icd {

/// Where each point's cells may be, [points, cells].
struct CellBounds {
    Matrix lowest = {};
    Matrix highest = {};

    bool isEmpty() const { return lowest.size() == 0; }
};

} // namespace icd
