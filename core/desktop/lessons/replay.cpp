#include "core/desktop/lessons/replay.h"

#include "core/base/text.h"
#include "core/desktop/session/stills.h"

namespace icd {
namespace {

std::vector<std::string> cardsOf(const Run& run, const Snapshot& snapshot)
{
    const auto learnt = snapshot.twin ? std::make_shared<const Dataset>(withAllRows(*run.data())) : run.data();
    std::vector<std::string> cards;
    for (const PointSummary& summary :
         summariesOf(run, learnt, snapshot.context, run.settings().forVote ? 20'000 : 4000, {})) {
        const auto point = static_cast<int>(cards.size());
        cards.push_back(fmt::format("Point {}: {}\n{}", point + 1,
                                    labelPhrase(learnt->encoding, snapshot.context, point), summary.text()));
    }
    return cards;
}

/// The loss and the chief score, with a dot on the last validated step up to `step`.
std::vector<Chart> curvesOf(const History& history, int step)
{
    Series batches{"batch", {Ink::Faint, 0.5F}};
    Series losses{"validation"};
    Series scores{{}, {Ink::Accent}};
    std::string name;
    for (const CurvePoint& point : history.curve()) {
        if (point.loss)
            batches.add(point.step, *point.loss);
        if (point.validation) {
            losses.add(point.step, point.validation->loss());
            scores.add(point.step, point.validation->primary());
            name = point.validation->primaryName();
        }
    }
    const auto cursorOn = [step](const Series& curve) {
        Series dot{{}, curve.ink, Series::Style::Dots};
        if (const auto reached = std::ranges::upper_bound(curve.x, step) - curve.x.begin(); reached > 0)
            dot.add(curve.x[reached - 1], curve.y[reached - 1]);
        return dot;
    };
    return {{"step", "loss", {batches, losses, cursorOn(losses)}},
            {"step", "validation " + name, {scores, cursorOn(scores)}}};
}

Reel reelOf(const Replay& replay, const std::vector<int>& steps)
{
    const auto run = std::make_shared<const Run>(
        replay.run, replay.model ? *replay.model : reopenModel(automaticModel, replay.run.model, Device::cpu()));
    RunInfo info;
    info.data = run->data();
    info.overview = replay.overview;
    StagePicture empty{std::make_shared<const RunInfo>(info), replay.region, {}};
    empty.plane = replay.plane;
    empty.history = std::make_shared<const History>(run->history());
    const auto slide = [&replay, &steps, run, empty, randomScores = std::map<int, Scores>()](int index) mutable {
        ViewRequest view;
        view.plane = replay.plane;
        view.region = replay.region;
        view.slices = replay.slices;
        view.wantsMap = true;
        StagePicture picture = empty;
        picture.pane = stillOf(*run, *replay.overview, view, steps[index], liveMap, {});
        const Context& context = picture.pane.snapshot->context;
        picture.pane.title = fmt::format("{} for {} {}", counted(context.size(), "point"), run->model().title,
                                         run->model().attribution());
        if (steps[index] == replay.step)
            picture.cards = cardsOf(*run, *picture.pane.snapshot);
        const Evaluation& evaluation = *picture.pane.evaluation;
        if (!randomScores.contains(context.size()))
            randomScores[context.size()] =
                run->baselineModel().model.score(run->randomRowsFor(context), run->data()->test.head(evaluation.rows));
        return Slide{fmt::format("step {} of {}{}{}", steps[index], steps.back(),
                                 run->history().isEditedBy(steps[index]) ? ", edited by hand" : "",
                                 steps[index] == run->best().step ? " ★" : ""),
                     fmt::format("On {}: {}. As many random rows: {}.", counted(evaluation.rows, "test row"),
                                 scoresPhrase(evaluation.scores), scoresPhrase(randomScores[context.size()])),
                     {picture},
                     {},
                     curvesOf(run->history(), steps[index])};
    };
    return {static_cast<int>(steps.size()), 8, slide};
}

} // namespace

void showReplay(Card& card, Replay replay)
{
    const History& history = replay.run.history;
    replay.step = history.at(replay.step)->step;
    std::vector<int> steps = animationSteps(history, history.last()->step);
    auto opening = std::ranges::lower_bound(steps, replay.step);
    if (opening == steps.end() || *opening != replay.step)
        opening = steps.insert(opening, replay.step);
    card.firstSlide = static_cast<int>(opening - steps.begin());
    Exhibit exhibit{"run", {}};
    exhibit.replay = std::make_shared<const Replay>(std::move(replay));
    exhibit.steps = steps;
    exhibit.start = [shown = exhibit.replay, steps](Material&, const Choices&) { return reelOf(*shown, steps); };
    card.exhibit = std::make_shared<const Exhibit>(std::move(exhibit));
}

} // namespace icd
