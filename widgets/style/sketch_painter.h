#pragma once

#include "core/desktop/lessons/sketch.h"

#include <QPainter>

namespace icd {

QColor colourOf(const Ink& ink);

/// Lines first, then boxes, then dots. `magnification` scales the sizes that are in pixels.
void drawSketch(QPainter& painter, const Sketch& sketch, const QTransform& toPixels, double magnification);

} // namespace icd
