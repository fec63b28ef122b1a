#pragma once

#include <QIcon>

namespace icd {

enum class Symbol : std::uint8_t {
    Open,
    Examples,
    Paint,
    Lessons,
    Export,
    Settings,
    Details,
    Layers,
    Findings,
    Stage,
    Slices,
    Rows,
    Errors,
    Runs,
    Close
};

/// A line drawing, which takes the theme's colours whenever it is painted.
QIcon iconOf(Symbol symbol);

} // namespace icd
