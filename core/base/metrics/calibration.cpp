#include "core/base/metrics/calibration.h"

#include <algorithm>

namespace icd {

std::vector<CalibrationBin> calibrationOf(const Matrix& probabilities, const std::vector<int>& labels,
                                          RowWeights weights)
{
    if (!probabilities.allFinite())
        return {};
    const int count = std::clamp(static_cast<int>(labels.size()) / 15, 3, 10);
    const std::vector<int> asked =
        probabilities.cols() == 2 ? std::vector<int>(labels.size(), 1) : predictedClasses(probabilities);
    std::vector<CalibrationBin> sums(count);
    std::vector<double> totals(count);
    for (int row = 0; row < std::ssize(labels); ++row) {
        const double stated = probabilities(row, asked[row]);
        const int bin = std::min(count - 1, static_cast<int>(stated * count));
        sums[bin].rows.push_back(row);
        const double weight = weights.empty() ? 1 : weights[row];
        totals[bin] += weight;
        sums[bin].stated += weight * stated;
        sums[bin].observed += labels[row] == asked[row] ? weight : 0;
    }
    std::vector<CalibrationBin> bins;
    for (int bin = 0; bin < count; ++bin) {
        if (totals[bin] > 0)
            bins.push_back(
                {sums[bin].stated / totals[bin], sums[bin].observed / totals[bin], std::move(sums[bin].rows)});
    }
    return bins;
}

} // namespace icd
