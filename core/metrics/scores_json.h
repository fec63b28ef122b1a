#pragma once

#include "core/base/json.h"
#include "core/metrics/metrics.h"

namespace icd {

/// Null where undefined.
inline Json toJson(const Scores& scores)
{
    return {{"auc", scores.auc}, {"f1", scores.f1}, {"accuracy", scores.accuracy}};
}

} // namespace icd
