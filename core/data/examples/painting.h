#pragma once

#include "core/base/random.h"
#include "core/data/encoding/dataset.h"

namespace icd {

/// Two-dimensional data that is made with a brush and an eraser. Positions run from 0 to 1 across the canvas.
class Painting {
public:
    struct Dot {
        double x = 0;
        double y = 0;
        int label = 0;
    };

    static constexpr int maxClasses = 10;
    static constexpr int maxDots = 20'000;

    Painting();
    /// Starts from the rows of a dataset that has exactly two numeric features, or one and a numeric label, and no more
    /// than `maxDots` rows.
    explicit Painting(const Dataset& data);
    static bool canStartFrom(const Dataset& data);

    void spray(const Dot& centre, double radius);
    void erase(double x, double y, double radius);
    void clear() { m_dots.clear(); }

    /// A curve's label is the height of its dots, and their classes count for nothing.
    void setCurve(bool isCurve) { m_isCurve = isCurve; }
    bool isCurve() const { return m_isCurve; }

    const std::vector<Dot>& dots() const { return m_dots; }
    /// Always `maxClasses` names, sorted as the table's classes will be, so that colours carry over.
    const std::vector<std::string>& classes() const { return m_classes; }

    /// What the painting still needs to be distilled. Empty if nothing.
    std::string lack() const;
    Table table() const;

private:
    struct Axis {
        std::string name;
        double low = 0;
        double length = 10;
    };

    std::vector<Dot> m_dots;
    std::vector<std::string> m_classes;
    std::array<Axis, 2> m_axes{{{"x"}, {"y"}}};
    std::string m_label = "class";
    bool m_isCurve = false;
    Random m_random{0, Stream::Shapes};
};

} // namespace icd
