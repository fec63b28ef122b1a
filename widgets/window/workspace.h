#pragma once

#include "widgets/window/run_controller.h"

#include <QSplitter>
#include <QTabWidget>

namespace icd {

class PointPanel;

/// The model, the device, and any attribution that the model's licence asks for.
QString modelCaption(const RunInfo& info);

/// The middle of the window: the stage, and the panels that can stand around it.
class Workspace : public QSplitter {
public:
    struct Panels {
        bool settings = false;
        bool details = false; ///< The curves, the choice of plane and the further tabs.
        bool table = false;
        bool presenting = false; ///< The model is then named beside the stage, since the tool bar is hidden.
    };

    Workspace(RunController& controller, QWidget* settingsPanel);

    void showPanels(const Panels& panels);
    void showNextTab();
    QWidget* stage() const { return m_stage; }

    /// The positions of the dividers.
    QVariantList dividers() const;
    void setDividers(const QVariantList& saved);

private:
    /// What is selected takes the place of the welcome and the curves.
    void makeRoom();
    QWidget* makeStagePage(RunController& controller);
    QWidget* makeSideColumn(RunController& controller);

    Panels m_panels;
    bool m_showsSelection = false;
    QWidget* m_settings;
    QSplitter* m_middle;
    QTabWidget* m_tabs;
    QWidget* m_table;
    QWidget* m_viewBar = nullptr;
    QWidget* m_stage = nullptr;
    QWidget* m_welcome = nullptr;
    QWidget* m_curves = nullptr;
    PointPanel* m_point = nullptr;
    QWidget* m_modelName = nullptr;
};

} // namespace icd
