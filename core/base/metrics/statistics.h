#pragma once

#include <vector>

// Each gives NaN where there are too few values to say.

namespace icd {

double mean(const std::vector<double>& values);
double median(std::vector<double> values);

struct Interval {
    double low = 0;
    double high = 0;
};

/// The middle 95% of the means of 10,000 resamples. The same values always give the same interval.
Interval bootstrapMean(const std::vector<double>& values);

struct LineFit {
    double slope = 0;
    double intercept = 0;
    double pValue = 0; ///< Two-sided, by Student's t, against a slope of 0.

    double at(double x) const { return intercept + slope * x; }
};

LineFit fitLine(const std::vector<double>& x, const std::vector<double>& y);

} // namespace icd
