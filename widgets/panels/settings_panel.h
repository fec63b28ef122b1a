#pragma once

#include "widgets/style/controls.h"
#include "widgets/window/run_controller.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QFormLayout>

namespace icd {

/// The data, the model and the run's settings. It shows what the run has, and asks for changes through signals.
class SettingsPanel : public QWidget {
    Q_OBJECT

public:
    explicit SettingsPanel(RunController& controller);

    /// The rate and the limits matter only to someone who watches the run.
    void showOptimiser(bool isShown);

signals:
    void labelChosen(const std::string& name);
    void columnsRequested();
    void modelsRequested();
    /// A change that needs the run to start again.
    void restartRequested(const std::function<void(icd::Opening&)>& change);

private:
    void follow();
    void adjust();
    void showMore();

    RunController& m_controller;
    QLabel* m_summary;
    QComboBox* m_label;
    QPushButton* m_model;
    QComboBox* m_recipe;
    QSpinBox* m_points;
    QComboBox* m_rate;
    QSpinBox* m_steps;
    QDoubleSpinBox* m_minutes;
    QSpinBox* m_seed;
    QCheckBox* m_realistic;
    QSpinBox* m_pictureWidth;
    QWidget* m_optimiser;
    QFormLayout* m_form;
};

} // namespace icd
