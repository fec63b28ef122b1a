#pragma once

#include "core/base/metrics/calibration.h"
#include "widgets/style/themed_plot.h"

namespace icd {

/// How often the stated probabilities came true.
class CalibrationPlot : public ThemedPlot {
public:
    CalibrationPlot();

    void setBins(const std::vector<CalibrationBin>& bins, const std::vector<std::string>& classes);
};

} // namespace icd
