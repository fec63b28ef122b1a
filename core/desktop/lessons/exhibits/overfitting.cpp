// Points that learn from too few rows, with a teacher and without.

#include "core/base/text.h"
#include "core/desktop/lessons/exhibit.h"
#include "core/distill/teacher/teacher.h"

namespace icd {
namespace {

constexpr std::array scarceRows{40, 80, 160, 640};
constexpr int scarcePoints = 32;
constexpr int scarceSteps = 200;
constexpr int scarceStride = 8;

/// The first few training rows, and one or two distillations of them from the same start.
class Scarcity {
public:
    Scarcity(const Material& material, const Choices& choices)
        : m_material(material), m_rows(material.firstRows(scarceRows.at(choices.options[0]))),
          m_stage(stageOfRows(material.encoding(), m_rows.head(0), m_rows))
    {
    }

    const LabelledRows& rows() const { return m_rows; }

    /// Its folds stop and weigh it, so that it knows nothing that the points alone do not.
    Teacher ownTeacher() const { return fitTeacher({m_rows, m_rows}, {Effort::Bagged, m_material.seed()}, {}); }

    std::shared_ptr<Distiller> start(bool isTaught) const
    {
        const Teacher teacher = isTaught ? ownTeacher() : Teacher();
        const DistillProblem problem{
            .training = m_rows, .validation = m_rows, .teacher = isTaught ? &teacher : nullptr};
        return std::make_shared<Distiller>(m_material.mini(), problem,
                                           DistillSettings{.points = std::min(scarcePoints, m_rows.size()),
                                                           .steps = scarceSteps,
                                                           .rate = 0.03,
                                                           .seed = m_material.seed(),
                                                           .patience = 0});
    }

    static Context pointsAt(Distiller& distiller, int step)
    {
        while (distiller.schedule().step < step && distiller.schedule().phase != Phase::Finished)
            distiller.step();
        return distiller.snapshot().context;
    }

    /// Only the few rows are drawn, with the larger marks.
    StagePicture stageOf(const std::string& title, const Context& points) const
    {
        StagePicture picture = m_material.stageOfContext(title, points);
        picture.info = m_stage.info;
        return picture;
    }

    double lossOf(const Context& points, bool isOnTestRows) const
    {
        return m_material.mini().score(points, isOnTestRows ? m_material.test() : m_rows).loss();
    }

private:
    const Material& m_material;
    Context m_rows;
    StagePicture m_stage;
};

Reel overfit(Material& material, const Choices& choices)
{
    const auto scarcity = std::make_shared<const Scarcity>(material, choices);
    const Chart empty{
        "step", "loss", {{"these rows", {Ink::Faint}}, {"test rows", {Ink::Accent}}}, std::pair(0, scarceSteps)};
    const auto slide = [scarcity, distiller = scarcity->start(false), chart = empty](int index) mutable {
        const int step = index * scarceStride;
        const Context points = Scarcity::pointsAt(*distiller, step);
        for (const int side : {0, 1})
            chart.series[side].add(step, scarcity->lossOf(points, side == 1));
        const std::vector<double>& tested = chart.series[1].y;
        return Slide{fmt::format("step {} of {}", step, scarceSteps),
                     fmt::format("The loss is {} on these {} rows, and {} on test rows, where its lowest was {}.",
                                 decimalText(chart.series[0].y.back()), scarcity->rows().size(),
                                 decimalText(tested.back()), decimalText(std::ranges::min(tested))),
                     {scarcity->stageOf("From the labels", points)},
                     {},
                     {chart}};
    };
    return {scarceSteps / scarceStride + 1, 5, slide};
}

Reel showTeacher(Material& material, const Choices& choices)
{
    const auto slide = [&](int) {
        const Scarcity scarcity(material, choices);
        const LabelledRows& real = scarcity.rows();
        const SoftLabelledRows learnt = scarcity.ownTeacher().learnt;
        const Eigen::Index count = learnt.rows.rows() - real.size();
        const Matrix answers = learnt.targets.bottomRows(count);
        const LabelledRows madeUp{learnt.rows.bottomRows(count), {predictedClasses(answers), real.labels.classCount()}};
        StagePicture picture = stageOfRows(material.encoding(), madeUp.head(Overview::mostTrainingRows), real);
        picture.region = material.region();
        picture.pane.title = "Small marks are made up";

        constexpr int bins = 10;
        Series counts{{}, {Ink::Accent}, Series::Style::Bars, {}, {}, 0.9 / bins};
        for (int bin = 0; bin < bins; ++bin)
            counts.add((bin + 0.5) / bins, 0);
        for (const auto answer : answers.rowwise())
            ++counts.y[std::clamp(static_cast<int>(answer.maxCoeff() * bins), 0, bins - 1)];
        return Slide{"",
                     fmt::format("From {} real rows the teacher answers at {} more. It is {}% sure, on average.",
                                 real.size(), count, decimalText(100 * answers.rowwise().maxCoeff().mean(), 0)),
                     {picture},
                     {},
                     {{"how sure the teacher is", "made-up rows", {counts}, std::pair(0, 1)}}};
    };
    return {1, 1, slide};
}

Reel compareTeaching(Material& material, const Choices& choices)
{
    const auto scarcity = std::make_shared<const Scarcity>(material, choices);
    const Chart empty{"step", "loss on test rows", {{"Labels"}, {"Teacher", {Ink::Accent}}}, std::pair(0, scarceSteps)};
    const auto slide = [scarcity, both = std::array{scarcity->start(false), scarcity->start(true)},
                        chart = empty](int index) mutable {
        const int step = index * scarceStride;
        Slide made{fmt::format("step {} of {}", step, scarceSteps), {}};
        for (const int side : {0, 1}) {
            const Context points = Scarcity::pointsAt(*both.at(side), step);
            chart.series[side].add(step, scarcity->lossOf(points, true));
            made.stages.push_back(scarcity->stageOf(chart.series[side].name, points));
        }
        made.finding = fmt::format("On test rows the loss is {} from the labels, and {} from the teacher.",
                                   decimalText(chart.series[0].y.back()), decimalText(chart.series[1].y.back()));
        made.charts = {chart};
        return made;
    };
    return {scarceSteps / scarceStride + 1, 5, slide};
}

} // namespace

Exhibits overfittingExhibits()
{
    const Dial rows = sliderOver("Real rows", "How many training rows there are to learn from.", scarceRows, 1);
    return {{"overfitting", overfit, {rows}}, {"teacher", showTeacher, {rows}}, {"taught", compareTeaching, {rows}}};
}

} // namespace icd
