#include "core/desktop/lessons/exhibit.h"

namespace icd {
namespace {

constexpr int randomDraws = 10;
constexpr int stepsPerSlide = 4;

Reel showRows(Material& material, const Choices& /*choices*/)
{
    const auto slide = [&material](int) {
        return Slide{"",
                     fmt::format("{} training rows, and {} test rows with dark rims.", material.training().size(),
                                 material.test().size()),
                     {material.stage()}};
    };
    return {1, 1, slide};
}

Reel drawRandomRows(Material& material, const Choices& /*choices*/)
{
    Chart empty{"draw",
                "test accuracy",
                {{{}, {Ink::Accent}, Series::Style::Bars}},
                std::pair(-0.6, randomDraws - 0.4),
                std::pair(0, 1)};
    for (int draw = 1; draw <= randomDraws; ++draw)
        empty.categories.push_back(fmt::to_string(draw));
    const auto slide = [&material, chart = empty](int draw) mutable {
        const Context context =
            material.startDistiller(DistillSettings().rate, material.seed() + draw).snapshot().context;
        chart.series[0].add(draw, material.accuracyOf(context));
        const auto [least, most] = std::ranges::minmax(chart.series[0].y);
        return Slide{fmt::format("draw {} of {}", draw + 1, randomDraws),
                     draw == 0
                         ? fmt::format("These rows score {}.", decimalText(most))
                         : fmt::format("The draws so far score from {} to {}.", decimalText(least), decimalText(most)),
                     {material.stageOfContext("Random rows", context)},
                     {},
                     {chart}};
    };
    return {randomDraws, 1, slide};
}

Reel distil(Material& material, const Choices& /*choices*/)
{
    const Chart empty{"step", "test accuracy", {{{}, {Ink::Accent}}}, std::pair(0, Material::steps)};
    const auto slide = [&material, chart = empty](int index) mutable {
        const int step = index * stepsPerSlide;
        const StagePicture picture = material.stageOfStep(step);
        Series& accuracies = chart.series[0];
        accuracies.add(step, material.accuracyOf(picture.pane.snapshot->context));
        return Slide{fmt::format("step {} of {}", step, Material::steps),
                     fmt::format("The points started at {}, and now score {}.", decimalText(accuracies.y.front()),
                                 decimalText(accuracies.y.back())),
                     {picture},
                     {},
                     {chart}};
    };
    return {Material::steps / stepsPerSlide + 1, 12, slide};
}

Reel showFourSteps(Material& material, const Choices& /*choices*/)
{
    static constexpr std::array steps{0, Material::steps / 4, Material::steps / 2, Material::steps};
    Slide empty{"", fmt::format("{} points come to stand for {} rows.", Material::points, material.training().size())};
    for (const int step : steps)
        empty.stages.emplace_back(material.stage()).pane.title = fmt::format("Step {} is still to come", step);
    const auto slide = [&material, made = empty](int panel) mutable {
        (made.stages[panel] = material.stageOfStep(steps.at(panel))).history.reset();
        made.moment = fmt::format("step {}", steps.at(panel));
        return made;
    };
    return {steps.size(), 1, slide};
}

} // namespace

Exhibits figureOneExhibits()
{
    return {{"rows", showRows},
            {"random-rows", drawRandomRows},
            {"distillation", distil},
            {.name = "four-steps", .start = showFourSteps, .opensAtEnd = true}};
}

} // namespace icd
