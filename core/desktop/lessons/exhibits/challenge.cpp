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
    return yours > theirs || yours == 1 ? "You have won: " + scores : "Not ahead yet: you have " + scores;
}

Reel challenge(Material& material, const Choices& choices)
{
    const auto slide = [&](int) {
        const Context& placed = choices.placed;
        const bool showsAnswer = choices.options[0] == 1;

        const double theirs = choices.goal ? 0 : material.accuracyOf(optimisersAnswer(material, choices));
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
            made.stages.push_back(material.stageOfContext("The optimiser's", optimisersAnswer(material, choices)));
        return made;
    };
    return {1, 1, slide};
}

} // namespace

const Context& optimisersAnswer(Material& material, const Choices& choices)
{
    return material.distilled(
        std::max(choices.mostPoints / (choices.goal ? 1 : 2), material.training().labels.classCount()));
}

Exhibits challengeExhibits()
{
    const Dial answer{"Answer", "Whether to show where the optimiser puts its points.", {"hidden", "shown"}};
    return {{"challenge", challenge, {answer}, Exhibit::Pointer::PlacesPoints}};
}

} // namespace icd
