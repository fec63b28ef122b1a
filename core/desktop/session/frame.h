#pragma once

#include "core/base/metrics/calibration.h"
#include "core/base/metrics/uncertainty.h"
#include "core/base/neighbours.h"
#include "core/compare/baselines/learner.h"
#include "core/desktop/geometry/decision_map.h"
#include "core/desktop/session/overview.h"
#include "core/desktop/session/real_rows.h"
#include "core/pipeline/explain/effects.h"
#include "core/pipeline/explain/point_summaries.h"
#include "core/pipeline/run.h"

#include <map>

// What passes between the window and the worker. Everything here is a value, or shared and constant.

namespace icd {

struct RunInfo {
    std::shared_ptr<const Dataset> data;
    std::shared_ptr<const Overview> overview;
    DistillSettings settings;
    std::string modelName;
    std::string modelTitle;
    std::string attribution;
    ModelInfo modelLimits;
    Device device = Device::cpu();
    Notes notes;
    Notes deviceNotes = {};
    Request request = {};
};

/// A context's answers to the first `rows` test rows.
struct Evaluation {
    int rows = 0;
    Answers answers = {};
    Scores scores = {};                           ///< Of the likeliest classes, whatever the decision.
    Scores randomScores = {};                     ///< Of equally many random training rows. A baseline has none.
    std::optional<ScoreIntervals> intervals = {}; ///< Once the run rests.
    std::vector<std::vector<RocPoint>> roc = {};  ///< One per class.
    std::vector<CalibrationBin> calibration = {};
    Eigen::MatrixXi plainConfusion = {};
    // By the run's decision.
    std::vector<int> predicted = {};
    Eigen::MatrixXi confusion = {};
    std::vector<int> mistakes =
        {}; ///< The most confident first. Of a numeric label, the rows outside their intervals, worst first.
};

/// The prediction under the cursor.
struct Probe {
    Eigen::Vector2f position;
    Answers answers;             ///< To that one place.
    std::vector<float> reliance; ///< For each point, how sharply the prediction reacts to moving it. Sums to 1.
    int row = -1;                ///< If it is a real row's own.
    bool isOfNearbyRows = false; ///< It is then their mean, and has no reliance.
};

struct RowExplanation : RowEffects {
    int row = 0;
    Eigen::RowVectorXf cells; ///< With the user's changes.
    Answers unchanged;        ///< The answers without them.
    std::vector<float> reliance;
};

struct PointCard {
    static constexpr int traitCount = 3;

    PointSummary summary = {}; ///< Its asked rows are the selected ones.
                               // These are filled in only for the cards in view.
    std::vector<Neighbour> nearest = {};
    std::optional<double> need = {}; ///< By how much the validation loss rises without it.
};

struct PointReport {
    int point = 0;
    std::vector<Neighbour> nearest; ///< Among the training rows.
    double loss = 0;                ///< On validation rows.
    double lossWithout = 0;
};

/// One context under one model. The map and the evaluation may lag a little behind the snapshot, or be null.
struct Pane {
    std::string title = {};
    SnapshotPtr snapshot = {};
    std::shared_ptr<const DecisionMap> map = {};
    std::shared_ptr<const Evaluation> evaluation = {};
    const Snapshot* mapped = nullptr; ///< Which snapshot the map is of, for comparing only.
};

enum class Baseline : std::uint8_t { None, RandomRows, StartingRows, OtherModel, Learner };

struct BaselineScore {
    const Learner* learner = nullptr;
    Scores scores; ///< On all test rows. NaN if the learner cannot take the table.
};

/// Of those that have been trained, in their usual order.
using BaselineScores = std::vector<BaselineScore>;

/// What the window is showing, and so needs computed.
struct ViewRequest {
    std::shared_ptr<const Dataset> data; ///< A request about other data than the run's is ignored.
    Plane plane;
    Region region;
    bool wantsMap = false;
    bool wantsDistances = false;
    std::optional<Eigen::Vector2f> hover;
    int selected = -1;
    Baseline baseline = Baseline::None;
    std::string baselineName; ///< Of the other model or the learner.
    bool slices = false;      ///< What the plane hides is held at its mean, instead of coming from nearby rows.

    // Rows are numbered as in RealRows.
    int hoveredRow = -1;
    Selection selection = {};
    int row = -1;                     ///< The selected one that is explained.
    std::map<int, float> whatIf = {}; ///< Other values for some of its features.
    bool listsRows = false;
    std::vector<int> cardsInView = {};
    bool wantsEveryNeed = false;

    bool operator==(const ViewRequest&) const = default;
};

/// All that the window draws, at one moment.
struct Frame {
    std::shared_ptr<const RunInfo> info; ///< Null until a run is open, and then so is all that describes it.
    std::shared_ptr<const History> history;
    Pane main;
    Pane baseline;
    std::shared_ptr<const BaselineScores> baselines;
    Plane plane; ///< Of the maps and the probe.
    std::shared_ptr<const Probe> probe;
    std::shared_ptr<const PointReport> point;
    std::shared_ptr<const std::vector<float>> distances; ///< From each point to its nearest training row.
    std::shared_ptr<const RowExplanation> explanation;
    std::shared_ptr<const std::vector<PointCard>> cards;
    std::shared_ptr<const Importance> importance;
    std::shared_ptr<const Answers> selectionAnswers; ///< The answers to the first selected rows.
    Decision decision;

    Phase phase = Phase::Finished;
    int bestStep = 0;
    int finalStep = 0;            ///< If the run does not stop early.
    bool againstTheClock = false; ///< The time limit is likely to end the run, so finalStep is an estimate.
    double seconds = 0;
    double secondsLeft = -1;
    bool playing = false;
    bool upToDate = false; ///< The session has nothing left to compute or refine.
    bool canUndo = false;
    bool canRedo = false;
    bool unsaved = false;
    std::string savePath; ///< Where this run was last saved or opened from, if anywhere.

    bool isPreparing = false; ///< It plays, but has yet to fit its teacher and choose its size.
    std::string activity;     ///< A job that holds the worker up, if any.
    double progress = -1;     ///< Of that job; negative if unknown.
};

} // namespace icd
