#pragma once

#include "core/geometry/decision_map.h"
#include "core/geometry/neighbours.h"
#include "core/metrics/relevance.h"
#include "core/rivals/learner.h"
#include "core/run/run.h"

// What passes between the window and the worker. Everything here is a value, or shared and constant.

namespace icd {

/// What the views need of a dataset, however large it is.
struct Overview {
    LabelledRows training; ///< The first rows, which are a fair sample.
    LabelledRows test;
    Plane principalPlane;
    std::vector<ColumnPair> tellingPairs;
};

struct RunInfo {
    std::shared_ptr<const Dataset> data;
    std::shared_ptr<const Overview> overview;
    DistillSettings settings;
    std::string modelName;
    std::string modelTitle;
    std::string attribution;
    ModelInfo modelLimits;
    Device device = Device::Cpu;
    Notes notes;
};

/// A context's answers to the first `rows` test rows.
struct Evaluation {
    int rows = 0;
    Scores scores;
    Scores baseline; ///< Of equally many random training rows. A rival has none.
    std::vector<int> predicted;
    Eigen::MatrixXi confusion;
    std::vector<std::vector<RocPoint>> roc; ///< One per class.
};

/// The prediction under the cursor.
struct Probe {
    Eigen::Vector2f position;
    Eigen::RowVectorXf probabilities;
    std::vector<float> reliance; ///< For each point, how sharply the prediction reacts to moving it. Sums to 1.
};

struct PointReport {
    int point = 0;
    std::vector<Neighbour> nearest; ///< Among the training rows.
    double loss = 0;                ///< On validation rows.
    double lossWithout = 0;
};

/// One context under one model. The map and the evaluation may lag a little behind the snapshot, or be null.
struct Panel {
    std::string title = {};
    SnapshotPtr snapshot = {};
    std::shared_ptr<const DecisionMap> map = {};
    std::shared_ptr<const Evaluation> evaluation = {};
    const Snapshot* mapped = nullptr; ///< Which snapshot the map is of, for comparing only.
};

enum class Rival : std::uint8_t { None, RandomRows, StartingRows, OtherModel, Learner };

struct RivalScore {
    const Learner* learner = nullptr;
    Scores scores; ///< On all test rows. NaN if the learner cannot take the table.
};

/// Of those that have been trained, in their usual order.
using RivalScores = std::vector<RivalScore>;

/// What the window is showing, and so needs computed.
struct ViewRequest {
    std::shared_ptr<const Dataset> data; ///< A request about other data than the run's is ignored.
    Plane plane;
    Region region;
    bool wantsMap = false;
    bool wantsDistances = false;
    std::optional<Eigen::Vector2f> hover;
    int selected = -1;
    Rival rival = Rival::None;
    std::string rivalName; ///< Of the other model or the learner.

    bool operator==(const ViewRequest&) const = default;
};

/// All that the window draws, at one moment.
struct Frame {
    std::shared_ptr<const RunInfo> info; ///< Null until a run is open, and then so is all that describes it.
    std::shared_ptr<const History> history;
    Panel main;
    Panel rival;
    std::shared_ptr<const RivalScores> rivals;
    Plane plane; ///< Of the maps and the probe.
    std::shared_ptr<const Probe> probe;
    std::shared_ptr<const PointReport> point;
    std::shared_ptr<const std::vector<float>> distances; ///< From each point to its nearest training row.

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
