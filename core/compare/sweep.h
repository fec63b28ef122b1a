#pragma once

#include "core/pipeline/run.h"

namespace icd {

struct SweepSettings {
    std::vector<int> points;
    int seeds = 3;
    int steps = 200;
};

/// The scores of one whole run. Sizes are compared on validation rows, which leaves the test rows to judge the choice.
struct SweepResult {
    int points = 0;
    Scores distilled;
    Scores random;
    Scores tested; ///< Of the distilled points, on test rows.
};

struct Spread {
    int points = 0;
    double mean = 0;
    double low = 0;
    double high = 0;
};

/// One point per class, then twice as many, and so on up to `most`.
std::vector<int> doublingSizes(int classes, int most);

/// Repeats the run's request at each size. Each seed has its own split, and goes through all sizes in turn.
void sweep(const Run& base, const SweepSettings& settings, const std::function<void(const SweepResult&)>& report,
           const StopToken& stop = {});

/// One score of one of the three kinds, over the seeds at each size.
std::vector<Spread> summarise(const std::vector<SweepResult>& results, Scores SweepResult::* context,
                              const Metric& metric);

/// The fewest points whose mean is within `tolerance` of the best mean; 0 if there are no results.
int fewestPoints(const std::vector<Spread>& spreads, double tolerance);

} // namespace icd
