#pragma once

#include "core/desktop/lessons/sketch.h"
#include "core/desktop/session/frame.h"

// One moment of a lesson, as plain values for the window to draw.

namespace icd {

struct StagePicture {
    std::shared_ptr<const RunInfo> info; ///< Only its data's encoding and its overview need be filled in.
    Region region;
    Pane pane;                                   ///< Its title is the caption.
    std::shared_ptr<const History> history = {}; ///< For the points' trails.
    bool showsGradients = false;
    Sketch sketch = {};
    Sketch rowSketch = {}; ///< Marks that lie on real rows, and so give those away.
    bool numbersPoints = false;
    bool isMadeUp = false;               ///< None of its rows are the user's.
    std::optional<Plane> plane = {};     ///< If it is not that of the one or two columns.
    std::vector<std::string> cards = {}; ///< What each point stands for, in words.

    Plane shownPlane() const;
    /// Whether a standard deviation is as long across as up, so that what looks nearest is.
    bool isToScale() const;
};

struct Series {
    enum class Style : std::uint8_t { Line, Dots, Bars };

    std::string name = {}; ///< For the legend. Empty leaves it out.
    Ink ink = {};
    Style style = Style::Line;
    std::vector<double> x = {};
    std::vector<double> y = {};
    double barWidth = 0.8;
    bool isOfRows = false; ///< It has a mark for each real row.

    void add(double across, double up)
    {
        x.push_back(across);
        y.push_back(up);
    }
};

struct Chart {
    using Range = std::optional<std::pair<double, double>>; ///< Empty fits the series.

    std::string xLabel;
    std::string yLabel;
    std::vector<Series> series = {};
    Range xRange = {};
    Range yRange = {};
    std::vector<std::string> categories = {}; ///< Names for x = 0, 1 and so on.
    std::array<FeatureEncoding, 2> units =
        {}; ///< For an axis that runs in a column's encoded units, to read in its own.

    /// Across (0) or up (1).
    std::pair<double, double> range(int direction) const;
};

struct Slide {
    std::string moment;  ///< For the timeline, such as "round 3 of 40".
    std::string finding; ///< What was measured, in a sentence or two.
    std::vector<StagePicture> stages = {};
    std::optional<Sketch> diagram = {};
    std::vector<Chart> charts = {};

    /// Where its stages, its diagram and its charts go, in that order, in a square from 0 to 1.
    std::vector<Region> layout() const;
};

} // namespace icd
