#pragma once

#include "core/base/error.h"
#include "core/base/metrics/metrics.h"

namespace icd {

/// Each score's 95% interval.
struct ScoreIntervals {
    Scores low;
    Scores high;
};

/// One set of predictions against the mean of several others, on the same rows.
struct PairedScores {
    Scores own;
    Scores others;
    ScoreIntervals ownIntervals;
    ScoreIntervals othersIntervals;
    ScoreIntervals gainIntervals; ///< Of `own` less `others`.
};

/// A paired bootstrap: the intervals come from resampling the rows, and with them the other predictions. Rows with
/// the same entry in `bundles` are drawn together.
PairedScores comparePaired(const Answers& own, const std::vector<Answers>& others, const Labels& labels,
                           const StopToken& stop = {}, const std::vector<int>& bundles = {});

/// Wilson's 95% interval of a share that was seen among so many rows.
std::pair<double, double> intervalOfShare(double share, double rows);

/// A note that names the classes which have rows but are never predicted, if there are any.
Notes neverPredicted(const Eigen::MatrixXi& confusion, const std::vector<std::string>& classes);

} // namespace icd
