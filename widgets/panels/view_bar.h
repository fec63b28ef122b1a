#pragma once

#include "widgets/window/run_controller.h"
#include <QComboBox>
#include <QMenu>

namespace icd {

/// Above the stage: which plane it shows, how its rows are coloured, and its layers.
class ViewBar : public QWidget {
public:
    ViewBar(RunController& controller, QMenu* layers);

private:
    void listPlanes();
    void showPlane();

    RunController& m_controller;
    std::shared_ptr<const Overview> m_overview;
    std::vector<Plane> m_planes; ///< One for each entry of m_plane.
    QComboBox* m_plane;
    QComboBox* m_x;
    QComboBox* m_y;
    QComboBox* m_colour;
};

} // namespace icd
