#pragma once

#include "core/base/neighbours.h"
#include "core/compare/baselines/learner.h"
#include "core/desktop/geometry/decision_map.h"
#include "core/desktop/session/overview.h"
#include "core/pipeline/explain/effects.h"
#include "core/pipeline/run.h"

#include "core/base/metrics/metrics.h"
#include "core/desktop/session/row_list.h"
#include "core/findings/run_comparison.h"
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
    Scores scores = {}; ///< Of the likeliest classes, whatever the decision.

    std::vector<int> mistakes = {}; ///< As `mistakesOf` gives them.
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
    Answers votes = {}; ///< For vote, what each point says by itself. `reliance` weighs those.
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

enum class Baseline : std::uint8_t { None, RandomRows, StartingRows, OtherModel, Learner, ComparedRun };

struct BaselineScore {
    const Learner* learner = nullptr;
    Scores scores; ///< On all test rows. NaN if the learner cannot take the table.
};

/// Of those that have been trained, in their usual order.
using BaselineScores = std::vector<BaselineScore>;

/// The findings among the selected rows, or among all if there are fewer than two.
struct Focus {
    std::shared_ptr<const Findings> findings;
    Selection selection = {}; ///< Null for all.
    SliceScore score = {};
    SliceScore scoreOfAll = {};
    std::vector<EffectCurve> curves = {}; ///< Empty for all.
    AnsweredRows heldOut = {};
    std::vector<std::vector<RocPoint>> roc = {}; ///< Of those, for each class.
    std::vector<int> selectedOfPoint = {};       ///< How many rows of each point's group.
};

/// Where the findings' export goes wrong, under the run's decision.
struct Weaknesses {
    std::shared_ptr<const std::vector<Slice>> slices;
    std::vector<int> mistakes;         ///< Held-out rows, the worst first.
    std::optional<EditOutcome> ofEdit; ///< If its points have just been edited.
};

/// A run on the shelf.
struct ShelvedRun {
    int id = 0;
    std::string title;
    std::shared_ptr<const Findings> findings = {}; ///< Null until they are ready.
    bool hasSameSplit = true;                      ///< As the open run.

    std::uint64_t seed = 0;
    Scores scores = {}; ///< On the rows that all the runs held out.
};

struct ShelfView {
    std::vector<ShelvedRun> runs; ///< The open one among them, the oldest first.
    int open = 0;
    int compared = -1; ///< These two are ids.
    std::optional<RunComparison> comparison = {};
    int scoredRows = 0;
    int otherSeeds = 0;
    std::vector<int> recurrences = {}; ///< For each of the open run's groups, in how many of those runs it is too.

    const ShelvedRun* find(int id) const
    {
        const auto found = std::ranges::find(runs, id, &ShelvedRun::id);
        return found == runs.end() ? nullptr : &*found;
    }
};

/// What the window is showing, and so needs computed.
struct ViewRequest {
    std::shared_ptr<const Dataset> data; ///< A request about other data than the run's is ignored.
    Plane plane;
    Region region;
    bool wantsMap = false;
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
    bool showsStage = true;           ///< Otherwise a run goes at full speed, and its map waits for the end.
    std::optional<RowQuery> rowQuery = {};
    std::optional<int> slicedColumn = {}; ///< Of the table. -1 is all the important ones.

    int colouredColumn = -1; ///< Of the table, or -1 for the label.
    int comparedRun = -1;    ///< By its id. Without one, the latest other run.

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

    std::shared_ptr<const RowExplanation> explanation;
    std::shared_ptr<const Binning> colouring;
    std::optional<Scores> teacherScores; ///< On the test rows.

    // These come when the run rests. After an edit or a step, the old ones stay until then.
    std::shared_ptr<const Findings> findings;
    bool findingsAreFresh = false;
    std::shared_ptr<const Focus> focus;
    std::shared_ptr<const Weaknesses> weaknesses;
    std::shared_ptr<const std::vector<Slice>> slices; ///< Of the sliced column.
    std::shared_ptr<const RowList> rowList;
    std::shared_ptr<const ShelfView> shelf;
    int waitingRuns = 0;
    Decision decision;

    Phase phase = Phase::Finished;
    int bestStep = 0;
    int finalStep = 0;
    bool isEndKnown = false; ///< Otherwise the run decides as it goes, and finalStep only leaves it room.
    double seconds = 0;
    double secondsLeft = -1;
    bool playing = false;
    bool upToDate = false; ///< The session has nothing left to compute or refine.
    bool canUndo = false;
    bool canRedo = false;
    bool unsaved = false;
    int unsavedShelvedRun = -1; ///< The id of one that has edits to lose.
    std::string savePath;       ///< Where this run was last saved or opened from, if anywhere.

    bool isPreparing = false; ///< It plays, but has yet to fit its teacher and choose its size.
    std::string activity;     ///< A job that holds the worker up, if any.
    double progress = -1;     ///< Of that job; negative if unknown.
};

} // namespace icd
