#include "core/desktop/session/stills.h"

#include "core/base/text.h"
#include "core/desktop/session/analysis.h"

namespace icd {

std::vector<int> stripSteps(const History& history)
{
    const int last = std::min(400, history.last()->step);
    return {0, last / 4, last / 2, last};
}

std::vector<int> animationSteps(const History& history, int lastStep)
{
    constexpr int pictures = 60;
    std::vector<int> steps;
    for (int picture = 0; picture < pictures; ++picture) {
        const int step =
            history.at(static_cast<int>(std::lround(lastStep * std::pow(picture / (pictures - 1.0), 1.7))))->step;
        if (steps.empty() || step != steps.back())
            steps.push_back(step);
    }
    return steps;
}

Pane stillOf(const Run& run, const Overview& overview, const ViewRequest& view, int step, const MapDetail& detail,
             const StopToken& stop)
{
    Pane still{.snapshot = run.history().at(step)};
    const Predict context =
        predictionOf(run.model().model.prepare(asExported(still.snapshot->context, run.data()->encoding), stop));
    still.evaluation = std::make_shared<const Evaluation>(evaluate(
        predictionOf(run.model().model.prepare(asExported(run.testable(*still.snapshot), run.data()->encoding), stop)),
        run.data()->test.head(10'000), run.decision(), stop));
    if (view.wantsMap)
        still.map =
            std::make_shared<const DecisionMap>(mapOfView(context, overview, view, run.decision(), detail, stop));
    return still;
}

std::string scoresPhrase(const Scores& scores)
{
    const std::string primary =
        std::isnan(scores.primary()) ? "" : fmt::format("{} {}, ", scores.primaryName(), decimalText(scores.primary()));
    return primary + (scores.isRegression() ? "RMSE " + numberText(scores.numbers().rmse, 4)
                                            : "accuracy " + decimalText(scores.classes().accuracy));
}

std::vector<Frame> makeStills(const Workbench& bench, const ViewRequest& view, const std::vector<int>& steps,
                              const MapDetail& detail, const ReportProgress& progress, const StopToken& stop)
{
    const Run& run = bench.run();
    if (view.data != run.data())
        throw Cancelled();
    const Frame now = bench.frame();
    std::vector<Frame> stills;
    for (const int step : steps) {
        Frame& still = stills.emplace_back();
        still.info = now.info;
        still.history = now.history;
        still.plane = view.plane;
        still.main = stillOf(run, *now.info->overview, view, step, detail, stop);
        if (progress)
            progress(static_cast<double>(stills.size()) / static_cast<double>(steps.size()));
    }
    return stills;
}

} // namespace icd
