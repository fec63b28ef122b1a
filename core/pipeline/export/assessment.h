#pragma once

#include "core/base/metrics/uncertainty.h"
#include "core/pipeline/export/closeness.h"
#include "core/pipeline/run.h"

namespace icd {

/// How good some points are on their run's test rows, and how close to its training rows.
struct Assessment {
    Scores distilled;
    Scores random;    ///< Of equally many random training rows, over several draws.
    Scores unrounded; ///< Of the best step before any category was rounded.
    Closeness closeness;
    int draws = 0;
    ScoreIntervals distilledIntervals;
    ScoreIntervals randomIntervals;
    ScoreIntervals gainIntervals;
    Eigen::MatrixXi confusion;
    bool hasLearnt = true;     ///< False if the points are still the real rows that they started on.
    bool hasEnoughRows = true; ///< For the bootstrap, whose intervals from a handful of rows are far too narrow.
    bool isWhole = false;      ///< If it was stopped, whatever had not been measured is NaN or empty.
    bool isOfAllRows = false;  ///< The points then learnt from every row, and the scores are those of earlier ones.

    /// Against random rows, by AUC or R²: "better", "worse" or "no clear difference".
    std::string verdict() const;
    /// Whether the points beat guessing, and then random rows, with the intervals. Or why nothing can be said.
    std::string verdictText() const;
    /// What the scores say that a user must not miss.
    Notes warnings(const std::vector<std::string>& classes) const;
};

/// A stop is no exception here, since the points should be written all the same.
Assessment assess(const Run& run, const Context& points, const StopToken& stop = {});

/// All that a user should read about a finished run, in one list.
Notes allNotes(const Run& run, const Assessment& assessment);

} // namespace icd
