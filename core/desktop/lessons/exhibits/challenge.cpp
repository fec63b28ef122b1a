// The reader places points by hand.

#include "core/base/text.h"
#include "core/desktop/lessons/exhibit.h"
#include "core/desktop/session/analysis.h"

#include <set>

namespace icd {
namespace {

std::string verdictOn(double yours, double theirs, const std::optional<double>& goal)
{
    const std::string scores = fmt::format("{} against {}.", decimalText(yours), decimalText(goal.value_or(theirs)));
    if (goal)
        return yours >= *goal ? "You have reached the goal: " + scores : "Not there yet: you have " + scores;
    if (yours == theirs)
        return "A draw: " + scores + (yours < 1 ? " One good drag could win it." : " Nobody can do better.");
    return yours > theirs ? "You have beaten the optimiser: " + scores
                          : "The optimiser leads: you have " + scores + " Keep dragging.";
}

Reel challenge(Material& material, const Choices& choices)
{
    const auto slide = [&](int) {
        const Context& placed = choices.placed;
        const bool showsAnswer = choices.options[0] == 1;
        const auto answer = [&]() -> const Context& {
            return material.distilled(std::max(choices.mostPoints, material.training().labels.classCount()));
        };
        const double theirs = choices.goal ? 0 : material.accuracyOf(answer());
        const int left = choices.mostPoints - placed.size();
        Slide made{"", left == 0 ? "" : fmt::format(" {} left to place.", counted(left, "point")), {material.stage()}};
        if (std::set(placed.labels.classes().begin(), placed.labels.classes().end()).size() > 1) {
            made.stages[0] = material.stageOfContext("Yours", placed);
            made.finding.insert(0, verdictOn(material.accuracyOf(placed), theirs, choices.goal));
        } else {
            made.stages[0].pane = {.title = "Yours: start with two classes", .snapshot = snapshotOf(placed)};
            made.finding.insert(0, fmt::format("{} a test accuracy of {}.",
                                               choices.goal ? "The goal is" : "The optimiser has",
                                               decimalText(choices.goal.value_or(theirs))));
        }
        if (showsAnswer)
            made.stages.push_back(material.stageOfContext("The optimiser's", answer()));
        return made;
    };
    return {1, 1, slide};
}

} // namespace

Exhibits challengeExhibits()
{
    const Dial answer{"Answer", "Whether to show where the optimiser puts its points.", {"hidden", "shown"}};
    return {{"challenge", challenge, {answer}, Exhibit::Pointer::PlacesPoints}};
}

} // namespace icd
