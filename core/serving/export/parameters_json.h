#pragma once

#include "core/base/context.h"
#include "core/base/json.h"

namespace icd {

/// A context's parameters, apart from its rows. Label shifts find their rows again by content, so that a table can be
/// sorted, cut down or saved anew without any going to the wrong row.
struct DetachedParameters {
    ContextParameters parameters;
    std::vector<std::string> rowKeys; ///< One for each row of label shifts.

    static DetachedParameters of(const Context& context);
    /// Gives `rows` these parameters. Returns how many of them are new or changed, and so keep their plain labels.
    /// If it `goesByPlace` too, a row that has changed where it stands keeps what was learnt for it.
    int attachTo(Context& rows, bool goesByPlace = false) const;
};

/// Row by row, with every digit.
Json matrixToJson(const Matrix& matrix);
/// Throws BadContents unless each row has that width.
Matrix matrixFrom(const std::vector<std::vector<float>>& rows, int width);

Json toJson(const DetachedParameters& detached);

/// Throws BadContents or Json::exception if it is damaged, or does not fit so many columns and classes. A numeric label
/// has 0 classes.
DetachedParameters parametersFrom(const Json& json, int columns, int classes);

} // namespace icd
