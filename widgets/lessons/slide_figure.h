#pragma once

#include "core/desktop/lessons/slide.h"
#include "widgets/figures/drawing.h"
#include "widgets/stage/scene.h"

#include <QPainter>

namespace icd {

Scene sceneOf(const StagePicture& picture);
/// A place of a slide's layout, within `size`.
QRect areaOf(const Region& place, QSize size);
void drawDiagram(QPainter& painter, const Sketch& diagram, QSize size, double magnification);

/// All of a slide's pictures, with its moment and its finding as the key.
Drawing drawingOf(const Slide& slide, const QString& name);

} // namespace icd
