#pragma once

#include "core/base/metrics/calibration.h"
#include "core/findings/findings.h"
#include "core/findings/ink.h"

namespace icd {

/// A small chart that is laid out once, for the window to paint and the report to write. Places are in pixels, from the
/// top left.
struct Diagram {
    struct Area {
        double left = 0;
        double top = 0;
        double width = 0;
        double height = 0;
    };
    struct Stroke {
        std::vector<Eigen::Vector2d> corners;
        Ink ink = {};
        double width = 1;
    };
    struct Disc {
        Eigen::Vector2d centre;
        double radius = 0;
        Ink ink = {};
    };
    struct Patch {
        Area area;
        Ink ink;
    };
    enum class Side : std::uint8_t { Left, Middle, Right };
    /// On one line, and cut short where it does not fit.
    struct Words {
        Area area;
        std::string text;
        Side side = Side::Middle;
        bool isTitle = false; ///< Others are faint, and smaller.
    };
    /// Where a bin is, and all about it in words.
    struct Spot {
        Area area;
        int bin = 0;
        std::string text;
    };

    double width = 0;
    double height = 0;
    // In the order in which they are drawn.
    std::vector<Patch> patches = {};
    std::vector<Stroke> strokes = {};
    std::vector<Disc> discs = {};
    std::vector<Words> words = {};
    std::vector<Spot> spots = {};
};

struct DiagramRoom {
    double width = 0;
    double height = 0;
    double line = 16; ///< The height of a line of text.
};

/// The outputs that have a curve: of many classes, the commonest.
std::vector<int> picturedOutputs(const Findings& findings);
/// The least that the curve of that rank needs, in lines.
double widthOfEffect(const Findings& findings, int rank);

/// The curve of that rank, or those `among` some rows over it. All the diagrams of the same curves have one scale.
Diagram effectDiagram(const Findings& findings, int rank, const std::vector<EffectCurve>& among,
                      const DiagramRoom& room);
std::string keyToEffects(const Findings& findings);

inline constexpr const char* keyToCalibration =
    "On the diagonal, a predicted chance can be taken at its word. Bars: 95% intervals.";
Diagram calibrationDiagram(const AnsweredRows& rows, const Findings& findings, const DiagramRoom& room);

} // namespace icd
