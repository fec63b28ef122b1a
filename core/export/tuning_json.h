#pragma once

#include "core/base/json.h"
#include "core/base/rows.h"

namespace icd {

/// A context's tuning, apart from its rows. Label shifts find their rows again by content, so that a table can be
/// sorted, cut down or saved anew without any going to the wrong row.
struct DetachedTuning {
    Tuning tuning;
    std::vector<std::string> rowKeys; ///< One for each row of label shifts.

    static DetachedTuning of(const LabelledRows& context);
    /// Gives `rows` this tuning. Returns how many of them are new or changed, and so keep their plain labels.
    int attachTo(LabelledRows& rows) const;
};

/// Row by row, with every digit.
Json matrixToJson(const Matrix& matrix);
/// Throws BadContents unless each row has that width.
Matrix matrixFrom(const std::vector<std::vector<float>>& rows, int width);

Json toJson(const DetachedTuning& detached);

/// Throws BadContents or Json::exception if it is damaged, or does not fit so many columns and classes. A numeric label
/// has 0 classes.
DetachedTuning tuningFrom(const Json& json, int columns, int classes);

} // namespace icd
