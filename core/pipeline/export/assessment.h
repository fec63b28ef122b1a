#pragma once

#include "core/base/metrics/uncertainty.h"
#include "core/pipeline/export/audit.h"
#include "core/pipeline/export/closeness.h"
#include "core/pipeline/export/fidelity.h"
#include "core/pipeline/export/held_out.h"

namespace icd {

/// How good some points are on held-out rows, and how close to its training rows.
struct Assessment {
    Scores distilled;
    Scores random;    ///< Of equally many random training rows, over several draws.
    Scores unrounded; ///< Of the best step before any category was rounded.
    std::optional<Scores> teacher;
    std::optional<Fidelity> fidelity;
    std::vector<std::string> leaks;     ///< Columns that give the label away,
    std::optional<Scores> withoutLeaks; ///< and what a quick teacher scores without them.
    Closeness closeness;
    Audit audit;
    int scoredRows = 0;
    int folds = 0; ///< If the scores are cross-validated.
    int draws = 0;
    ScoreIntervals distilledIntervals;
    ScoreIntervals randomIntervals;
    ScoreIntervals gainIntervals;
    Eigen::MatrixXi confusion;
    std::shared_ptr<const HeldOutAnswers> answers; ///< What the scores are of.
    bool hasLearnt = true;                         ///< False if the points are still where they started.
    bool hasEnoughRows = true; ///< For the bootstrap, whose intervals from a handful of rows are far too narrow.
    bool isWhole = false;      ///< If it was stopped, whatever had not been measured is NaN or empty.
    bool isOfAllRows = false;  ///< The points have learnt from every row of the table.
    bool isOfOthers = false;   ///< So the scores are those of points that were made in the same way without some.

    /// Whether a column leaks the label, and yet the others were found to predict it as well.
    bool canSpareLeaks() const;
    /// Against random rows, by AUC or R²: "better", "worse" or "no clear difference".
    std::string verdict() const;
    /// Whether the points beat guessing, how near they come to the teacher, and whether they beat random rows. Or why
    /// nothing can be said.
    std::string verdictText() const;
    std::string plainVerdictText() const;
    /// Which rows the scores are on, and which points.
    std::string basisText() const;
    /// What the scores say that a user must not miss.
    Notes warnings(const Dataset& data) const;
};

/// With nothing measured yet.
Assessment unmeasured(Task task);
/// Fills in the scores and their intervals.
void assess(Assessment& found, const HeldOutAnswers& answers, const StopToken& stop);

/// All that a user should read about a finished run, in one list.
Notes allNotes(const Run& run, const Assessment& assessment);

} // namespace icd
