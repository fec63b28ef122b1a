#pragma once

#include "widgets/stage/scene.h"

#include <QPainter>

// The words around a stage.

namespace icd {

/// Of text, above the plane.
int headerLines(const Scene& scene);

/// Draws the caption, the key and the legend, and returns where each class is in the legend. Some may not fit.
std::vector<QRectF> drawHeader(QPainter& painter, const Scene& scene, const QRectF& strip);

/// What a map is, if it cannot be the whole truth, and how far it agrees with the rows. Otherwise nothing.
QString mapNote(const Scene& scene);
void drawMapNote(QPainter& painter, const Scene& scene, const QRectF& area);

} // namespace icd
