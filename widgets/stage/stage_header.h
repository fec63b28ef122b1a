#pragma once

#include "widgets/stage/scene.h"

#include <QPainter>

// The words around a stage.

namespace icd {

/// The label's name, without which classes such as 0 and 1 mean nothing. "class" itself would add nothing.
QString legendTitle(const Dataset& data);

/// Explains the marks on one line, as far as it fits. The hints are about the mouse.
void drawKey(QPainter& painter, QRectF rest, bool hasHints);

/// Of text, above the plane.
int headerLines(const Scene& scene);

/// Draws the caption, the key and the legend, and returns where each class is in the legend. Some may not fit.
std::vector<QRectF> drawHeader(QPainter& painter, const Scene& scene, const QRectF& strip);

/// What a map is, if it cannot be the whole truth, and how far it agrees with the rows. Otherwise nothing.
QString mapNote(const Scene& scene);
/// How many rows have no place on the plane, if any.
QString gapNote(const Scene& scene);
/// Both of those.
void drawMapNote(QPainter& painter, const Scene& scene, const QRectF& area);

} // namespace icd
