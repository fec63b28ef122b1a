#pragma once

#include "core/data/encoding/encoding.h"
#include "core/desktop/geometry/plane.h"
#include <QSharedPointer>
#include <QString>

class QCPAxis;
class QCPAxisTicker;

namespace icd {

/// The label and the units of the horizontal (0) or vertical (1) axis of a plane.
std::pair<QString, FeatureEncoding> axisOf(int direction, const Plane& plane, const Encoding& encoding);

/// For an axis that runs in the model's units, but reads in the user's.
QSharedPointer<QCPAxisTicker> tickerIn(const FeatureEncoding& units);

void labelAxis(QCPAxis& axis, int direction, const Plane& plane, const Encoding& encoding);

} // namespace icd
