#pragma once

#include "core/desktop/lessons/sketch.h"
#include "core/desktop/session/frame.h"

#include <QString>

namespace icd {

struct Layers {
    bool shading = true;
    bool hardShading = false;
    bool training = true;
    bool test = true;
    bool mistakes = false;
    bool trails = true;
    bool gradients = false;
    bool slice = false;

    bool operator==(const Layers&) const = default;
};

/// All that one stage shows.
struct Scene {
    std::shared_ptr<const RunInfo> info;
    std::shared_ptr<const History> history; ///< Null for a context that has no past, and so no trails.
    Pane pane;
    Plane plane;
    Region region;
    Layers layers;
    QString caption = {};
    int selected = -1;
    std::shared_ptr<const Probe> probe = {};
    std::shared_ptr<const Sketch> sketch = {}; ///< Drawn under the points.
    bool showsKey = false;
    int onlyClass = -1; ///< The others recede.
    Selection selection = {};
    std::shared_ptr<const RowExplanation> explanation = {};
    bool numbersPoints = false;
    std::shared_ptr<const Binning> colouring = {}; ///< Of the rows, in place of their classes.
    bool isToScale = false;

    bool shows(int label) const { return onlyClass < 0 || label == onlyClass; }
};

} // namespace icd
