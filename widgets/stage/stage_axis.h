#pragma once

#include "core/encoding/encoding.h"
#include "core/geometry/plane.h"

class QCPAxis;

namespace icd {

/// Labels the horizontal (0) or vertical (1) axis of a plane. It runs in the model's units, but reads in the user's.
void labelAxis(QCPAxis& axis, int direction, const Plane& plane, const Encoding& encoding);

} // namespace icd
