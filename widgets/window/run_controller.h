#pragma once

#include "core/desktop/session/session.h"
#include "widgets/stage/scene.h"

#include <QElapsedTimer>
#include <QTimer>

namespace icd {

/// What all the views share: the session, its newest frame, the plane on show and the selection.
/// They read from it, listen to it, and send it what the user does.
class RunController : public QObject {
    Q_OBJECT

public:
    explicit RunController(std::string device = "auto", int threads = 0);

    Session& session() { return m_session; }
    const Frame& frame() const { return *m_frame; }
    const ViewRequest& view() const { return m_view; }
    const Layers& layers() const { return m_layers; }
    /// The points on show, with any edit that the worker has yet to see. Null until a run is open.
    const SnapshotPtr& snapshot() const { return m_edited ? m_edited : m_frame->main.snapshot; }
    Scene mainScene() const;
    Scene baselineScene() const;
    /// Whether the worker has finished all that it was asked, and the views have been told.
    bool isAtRest() const;

    /// `done` is called once the run is open.
    void open(Opening opening, Continuation done = {});
    /// Starts the open table again, after `change`.
    void reopen(std::function<void(Opening&)> change, Continuation done = {});
    void togglePlay();
    void step(bool forward);
    void seek(int step);

    void setPlane(const Plane& plane);
    void setRegion(const Region& region);
    void fit();
    void setLayers(const Layers& layers);
    /// `row` is the real row that is there, if any.
    void setHover(const std::optional<Eigen::Vector2f>& position, int row = -1);
    /// For the parts of the request that one panel alone looks after.
    void changeView(const std::function<void(ViewRequest&)>& change);
    /// Lets the other classes recede. -1 shows all again.
    void isolate(int label);
    int onlyClass() const { return m_onlyClass; }
    /// In pixels, or 0 if rows are not to be shown as pictures.
    void setPictureWidth(int width);
    int pictureWidth() const { return m_pictureWidth; }
    /// `name` is that of the other model, or of a learner, which is trained if need be.
    void setBaseline(Baseline baseline, const std::string& name = {});
    /// Trains that learner on the run's split, or else all that are baselines.
    void fitBaselines(const std::string& only = {});
    // Each adds runs to the shelf, and makes them at once.
    void tryModel(const std::string& name);
    void tryOtherSeeds();
    void tryOtherSizes();
    /// The worker computes only what can be seen.
    void setStageVisible(bool visible);

    /// Real rows, in place of any other selection. One alone is explained. `name` says what several have in common.
    void selectRows(std::vector<int> rows, const QString& name = {});
    const QString& selectionName() const { return m_selectionName; }
    /// One of those that are selected.
    void explainRow(int row);
    void selectNextMistake();

    // Edits do nothing if they need a selected point and there is none. run_edits.cpp has them.
    void select(int point);
    void selectNext(int offset);
    void dragSelected(const Eigen::Vector2f& position);
    void dropSelected();
    void nudgeSelected(const Eigen::Vector2f& by);
    /// Without a label, it gets that of the training row that is shown nearest.
    void addPoint(const Eigen::Vector2f& position, std::optional<int> label = {});
    void addPointForSelection();
    /// Of the label, if `feature` is -1. It reports text that is no value there, and returns false.
    bool setCell(int point, int feature, const QString& text);
    void removeSelected();
    /// Without a label, it gets the next one.
    void relabelSelected(std::optional<int> label = {});
    void togglePin();

signals:
    /// About 60 times a second.
    void ticked();
    /// Other data, settings or model. It comes before `frameChanged`.
    void runChanged();
    void planeChanged();
    /// Something has been put beside the stage.
    void stageWanted();
    void frameChanged();
    /// Like `frameChanged`, but at most a few times a second, for views that are dear to draw.
    void detailsChanged();

private:
    static constexpr int frameMilliseconds = 16;
    static constexpr int dragFrameMilliseconds = 4; // A hand notices the wait for the next tick.

    bool heightIsLabel() const { return m_view.plane.isLine() && m_view.data->training.isRegression(); }
    void takeFrame();
    void poll();
    void adoptData();
    void sendView();
    void commit(Snapshot edited);
    void tryRuns(std::function<std::vector<Request>(const Run&)> requestsFor);
    bool isRealRow(int row) const;
    bool hasSelection() const;

    Session m_session;
    std::shared_ptr<const Frame> m_frame;
    ViewRequest m_view;
    Layers m_layers;

    QString m_selectionName;
    int m_onlyClass = -1;
    int m_pictureWidth = 0;

    SnapshotPtr m_edited;
    bool m_isDragging = false;
    bool m_playAfterDrop = false;

    QTimer m_timer;
    QElapsedTimer m_sinceDetails;
    bool m_frameIsDue = false;
    bool m_detailsAreDue = false;
};

} // namespace icd
