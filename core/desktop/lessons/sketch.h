#pragma once

#include "core/desktop/geometry/plane.h"

#include "core/findings/ink.h"
#include <cstdint>
#include <string>

namespace icd {

/// A drawing. Places are in the plane's units on a stage, and from 0 to 1 in a diagram; y points up. Sizes are pixels.
struct Sketch {
    struct Line {
        Eigen::Vector2f from;
        Eigen::Vector2f to;
        Ink ink = {};
        float width = 1.5F;
        bool isArrow = false;
    };

    /// Filled, and with its class's shape, if its ink is a class's. Otherwise a ring.
    struct Dot {
        Eigen::Vector2f centre;
        Ink ink = {};
        float radius = 5;
    };

    /// The text shrinks until it fits.
    struct Box {
        Region place;
        std::string text = {};
        Ink fill = {Ink::Plain, 0};
        bool isFramed = false;
    };

    std::vector<Line> lines = {};
    std::vector<Dot> dots = {};
    std::vector<Box> boxes = {};

    void add(const Sketch& more)
    {
        lines.insert(lines.end(), more.lines.begin(), more.lines.end());
        dots.insert(dots.end(), more.dots.begin(), more.dots.end());
        boxes.insert(boxes.end(), more.boxes.begin(), more.boxes.end());
    }

    static Region around(const Eigen::Vector2f& centre, float width, float height)
    {
        return Region{-width / 2, width / 2, -height / 2, height / 2}.shifted(centre);
    }
};

} // namespace icd
