#pragma once

#include "core/findings/binning.h"
#include "core/pipeline/export/result.h"

namespace icd {

// What was learnt, as the window and the report show it. Rows are numbered as in RealRows. An *output* is a class,
// whose value is a probability, or else 0, whose value is the standardised label.

/// Some real rows, with what was predicted for them.
struct AnsweredRows {
    std::vector<int> rows = {};
    Labels labels = {};
    Answers answers = {};
    Answers ofTeacher = {};        ///< Empty if it is not at hand.
    std::vector<int> bundles = {}; ///< As for comparePaired.

    int size() const { return static_cast<int>(rows.size()); }
    AnsweredRows pick(const std::vector<int>& places) const;
    /// The places of the first row of each bundle, which are independent of each other.
    std::vector<int> independentPlaces() const;
};

/// A feature, with its rows in bins.
struct RankedFeature {
    int feature = 0;
    float importance = 0; ///< Those of all features sum to 1.
    Binning binning;
    std::vector<float> cells = {}; ///< The middle one of each bin.
};

/// A feature's partial dependence among some rows, beside their real outcomes. A bin of less than a group has NaN.
struct EffectCurve {
    Eigen::VectorXf rows;     ///< [bins]
    Matrix effect;            ///< [bins, outputs]: the mean prediction, had all those rows been in that bin.
    Matrix real;              ///< [bins, outputs]: the mean label of those that are.
    Eigen::VectorXf error;    ///< [bins]: the standard error of that, for a numeric label.
    Eigen::VectorXf subjects; ///< [bins]: how many of the rows are independent.
};

/// How an export does on some rows. Whatever they leave undefined is NaN.
struct SliceScore {
    int rows = 0;
    int output = 0;
    double real = undefinedScore;      ///< That output's mean, by the labels
    double predicted = undefinedScore; ///< and by the export.
    int heldOutRows = 0;
    double score = undefinedScore; ///< On those: the accuracy, or the mean absolute error in the label's units.
    double low = undefinedScore;   ///< Of its 95% interval.
    double high = undefinedScore;
    double teacher = undefinedScore;
};

struct Findings {
    static constexpr int mostPicturedCurves = 10;

    std::shared_ptr<const Dataset> data;
    SnapshotPtr snapshot;
    Result result;   ///< The export of that snapshot,
    Predict predict; ///< and what it predicts.
    MinGroup group = {};
    Answers answers = {}; ///< Of the export, to as many of the first rows as can be afforded.
    AnsweredRows heldOut =
        {};                 ///< What the scores are of: the test rows, or every row, from a run that had not learnt it.
    AnsweredRows test = {}; ///< From the run's own points, before they learnt these.
    AnsweredRows tuning = {};                  ///< Held-out rows that are no test rows, by which to choose a decision.
    std::vector<int> placeHeldOut = {};        ///< For each row, or -1.
    std::vector<std::vector<int>> groups = {}; ///< The rising rows of each point.
    std::vector<SliceScore> groupScores = {};
    std::vector<int> order = {};            ///< Of all features, the most important first.
    std::vector<RankedFeature> ranked = {}; ///< The first of those.
    std::vector<EffectCurve> curves = {};   ///< Of the first of those.

    const Context& points() const { return result.written.points; }
    /// How many of the curves are worth a picture.
    int importantFeatures() const;
    /// Those of `rows` that are held out.
    AnsweredRows heldOutAmong(const std::vector<int>& rows) const;
    /// The output whose rate is given for `rows`: of two classes the rarer, and of more their commonest.
    int outputFor(const std::vector<int>& rows) const;
    /// Without the rows of veiled classes, whose cells no figure may give away.
    std::vector<int> unveiled(std::vector<int> rows) const;
};

Findings findingsOf(const Run& run, const SnapshotPtr& snapshot, const StopToken& stop = {});

/// Of the first `count` ranked features, among `rows`.
std::vector<EffectCurve> effectCurvesOf(const Findings& findings, int count, const std::vector<int>& rows,
                                        const StopToken& stop);

/// As many of the first rows as a model can answer in a moment.
Answers answersToRealRows(const Predict& predict, const Dataset& data, bool isVote, const StopToken& stop);

} // namespace icd
