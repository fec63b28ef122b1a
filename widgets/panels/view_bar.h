#pragma once

#include "widgets/style/controls.h"
#include "widgets/window/run_controller.h"

namespace icd {

/// Above the stage: which plane it shows, and what stands beside it.
class ViewBar : public QWidget {
public:
    explicit ViewBar(RunController& controller);

    /// Offers the models that are on this computer now.
    void listBaselines();

private:
    void listPlanes();
    void showPlane();
    void showBaseline();

    RunController& m_controller;
    std::shared_ptr<const Overview> m_overview;
    std::vector<Plane> m_planes; ///< One for each entry of m_plane.
    QComboBox* m_plane;
    QComboBox* m_x;
    QComboBox* m_y;
    QComboBox* m_baseline;
};

} // namespace icd
