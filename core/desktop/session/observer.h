#pragma once

#include "core/base/stopwatch.h"
#include "core/desktop/geometry/nearby_answers.h"
#include "core/desktop/session/baselines.h"
#include "core/desktop/session/frame.h"

namespace icd {

/// When each kind of work gives way to the window's commands.
struct Interruptions {
    StopToken urgent; ///< Pause, open and the like. These stop a step too.
    StopToken any;    ///< Also a move of the mouse. This stops only refinements.
};

/// Keeps the maps, scores and reports in step with the snapshot on show, without starving the run.
///
/// While the run plays, each chore keeps to its share of the worker's time. At rest they all run, and are then refined.
class Observer {
public:
    /// Forgets everything that the new run outdates. Both must stay alive until the next call.
    void watch(const Run& run, const Overview& overview);
    /// The run has another decision.
    void redecide();
    void show(const SnapshotPtr& snapshot);
    /// Of the snapshot on show. Their export has the last word on its intervals.
    void adopt(const Findings& findings);
    /// For Baseline::ComparedRun.
    void compareWith(const ShelvedRun* other);
    /// `baselineModel` is needed only for Baseline::OtherModel.
    void request(const ViewRequest& view, const std::optional<NamedModel>& baselineModel);
    /// Trains another learner on the run's split, unless that has been done, and shows it if it is asked for.
    /// False if it cannot take the table.
    bool fitBaseline(const Learner& learner, const StopToken& stop);

    /// Does one chore, if one is due.
    bool work(bool playing, const Interruptions& interruptions);
    /// Sharpens one map or score, if any is left. For when the run rests.
    bool refine(const StopToken& stop);
    void describe(Frame& frame) const;

private:
    enum class Quality : std::uint8_t { Stale, Quick, Full };
    enum Chore : std::uint8_t { Explanation, Maps, Probabilities, Evaluations, Reliance, Report, ChoreCount };

    /// One context under one model, and how fresh what is known of it is.
    struct Subject {
        std::optional<Model> model;
        Pane pane;
        Predict predict;                      ///< Empty until it is needed.
        const Encoding* exportedBy = nullptr; ///< If the points are to be read as an export would hold them.
        Context points = {};                  ///< What `predict` reads.
        Quality map = Quality::Stale;
        Quality evaluation = Quality::Stale;
        double secondsPerQuery = 0; ///< 0 until a map has been timed.

        void show(const SnapshotPtr& snapshot);
        const Predict& prediction(const StopToken& stop);
    };

    void updateBaseline();
    bool isStale(Chore chore) const;
    void perform(Chore chore, const Interruptions& interruptions);
    void updateMap(Subject& subject, Quality quality, const StopToken& stop);
    void updateEvaluation(Subject& subject, Quality quality, const StopToken& stop);

    void probe(const StopToken& stop);
    Matrix hoveredRow() const;

    bool wantsMaps() const { return m_view.data == m_run->data() && m_view.wantsMap; }

    const Run* m_run = nullptr;
    const Overview* m_overview = nullptr;
    ViewRequest m_view;
    ShelvedRun m_compared;
    std::optional<NamedModel> m_baselineModel;
    Baselines m_learners;
    Subject m_main;
    Subject m_baseline; ///< Has no snapshot unless there is a baseline.

    std::optional<NearbyAnswers> m_nearby; ///< For probes between the rows.
    std::shared_ptr<const Probe> m_probe;
    std::shared_ptr<const PointReport> m_report;
    std::shared_ptr<const RowExplanation> m_explanation;
    bool m_explanationIsFresh = false;
    bool m_probeIsFresh = false;
    bool m_relianceIsFresh = false;
    bool m_reportIsFresh = false;

    Stopwatch m_clock;
    std::array<double, ChoreCount> m_dueAt{}; ///< On m_clock.
};

} // namespace icd
