#pragma once

#include <QPainterPath>
#include <string>

namespace icd {

/// A formula as outlines, which start at x = 0 and stand on y = 0. An em is `em` units.
struct SetFormulaBox {
    static constexpr double em = 100;

    QPainterPath path = {};
    double width = 0;
    double ascent = 0;
    double descent = 0;
};

/// One that `standsAlone` gets full-size fractions, and its limits above and below.
SetFormulaBox typeset(const std::string& latex, bool standsAlone);

} // namespace icd
