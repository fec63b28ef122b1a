#include "core/lessons/exhibit.h"

namespace icd {
namespace {

constexpr int randomDraws = 10;
constexpr int stepsPerSlide = 4;

Reel showRows(Material& material, const Choices& /*choices*/)
{
    const auto slide = [&material](int) {
        return Slide{"",
                     concat(material.training().size(), " training rows, and ", material.test().size(),
                            " test rows with dark rims."),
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
        empty.categories.push_back(concat(draw));
    const auto slide = [&material, chart = empty](int draw) mutable {
        const LabelledRows context =
            material.startDistiller(DistillSettings().rate, material.seed() + draw).snapshot().context;
        chart.series[0].add(draw, material.accuracyOf(context));
        const auto [least, most] = std::ranges::minmax(chart.series[0].y);
        return Slide{concat("draw ", draw + 1, " of ", randomDraws),
                     draw == 0
                         ? concat("These rows score ", decimalText(most), ".")
                         : concat("The draws so far score from ", decimalText(least), " to ", decimalText(most), "."),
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
        accuracies.add(step, material.accuracyOf(picture.panel.snapshot->context));
        return Slide{concat("step ", step, " of ", Material::steps),
                     concat("The points started at ", decimalText(accuracies.y.front()), ", and now score ",
                            decimalText(accuracies.y.back()), "."),
                     {picture},
                     {},
                     {chart}};
    };
    return {Material::steps / stepsPerSlide + 1, 12, slide};
}

Reel showFourSteps(Material& material, const Choices& /*choices*/)
{
    const auto slide = [&material](int) {
        Slide made{"", concat(Material::points, " points come to stand for ", material.training().size(), " rows.")};
        for (const int step : {0, Material::steps / 4, Material::steps / 2, Material::steps})
            made.stages.emplace_back(material.stageOfStep(step)).history.reset();
        return made;
    };
    return {1, 1, slide};
}

} // namespace

Exhibits figureOneExhibits()
{
    return {
        {"rows", showRows}, {"random-rows", drawRandomRows}, {"distillation", distil}, {"four-steps", showFourSteps}};
}

} // namespace icd
