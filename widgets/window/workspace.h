#pragma once

#include "widgets/window/run_controller.h"
#include <QMenu>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabWidget>

namespace icd {

class PointPanel;
class ScorePanel;
class SummaryPanel;

/// The model, the device, and any attribution that the model's licence asks for.
QString modelCaption(const RunInfo& info);

enum class View : std::uint8_t { Findings, Stage, Slices, Rows, Quality, Runs };

/// The middle of the window: the views, with the settings on one side, and the scores and the selection on the other.
class Workspace : public QSplitter {
    Q_OBJECT

public:
    struct Panels {
        bool settings = false;
        bool details = false; ///< The other views, the choice of plane and the curve.
        bool table = false;
        bool presenting = false; ///< The model is then named beside the stage, since the tool bar is hidden.
    };

    Workspace(RunController& controller, QWidget* settingsPanel, QMenu* layers);

    void showPanels(const Panels& panels);
    View view() const { return static_cast<View>(m_tabs->currentIndex()); }
    void showView(View view);
    void showNextView();
    QWidget* stage() const { return m_stage; }

    /// The positions of the dividers.
    QVariantList dividers() const;
    void setDividers(const QVariantList& saved);

signals:
    void viewChanged();
    void columnsRequested();
    void downloadRequested(const std::string& model);

private:
    QWidget* makeStagePage(QMenu* layers);
    QWidget* makeQualityPage();
    QWidget* makeSideColumn();
    /// What is selected, or else what suits the view.
    void chooseSidePanel();

    RunController& m_controller;
    Panels m_panels;
    QWidget* m_settings;
    QTabWidget* m_tabs;
    QSplitter* m_stageAndTable = nullptr;
    QWidget* m_viewBar = nullptr;
    QWidget* m_stage = nullptr;
    QWidget* m_table = nullptr;
    ScorePanel* m_scores = nullptr;
    QStackedWidget* m_side = nullptr;
    SummaryPanel* m_summary = nullptr;
    PointPanel* m_point = nullptr;
    QWidget* m_modelName = nullptr;
};

} // namespace icd
