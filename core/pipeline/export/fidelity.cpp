#include "core/pipeline/export/fidelity.h"

#include "core/base/metrics/metrics.h"
#include "core/base/text.h"

namespace icd {

Fidelity fidelityOf(const Answers& own, const Answers& teacher, double unit)
{
    const Eigen::Index width = own.isRegression() ? 1 : own.outputs().cols();
    Eigen::ArrayXd gaps = (own.outputs().leftCols(width) - teacher.outputs().leftCols(width))
                              .cwiseAbs()
                              .rowwise()
                              .maxCoeff()
                              .cast<double>() *
                          unit;
    std::ranges::sort(gaps);
    const double agreement =
        own.isRegression()
            ? score(own, Labels({teacher.numbers().begin(), teacher.numbers().end()}, LabelScale())).primary()
            : score(own, Labels(predictedClasses(teacher.probabilities()), static_cast<int>(width))).classes().accuracy;
    return {own.size(), agreement, gaps.mean(), gaps[(99 * gaps.size() - 1) / 100], own.isRegression()};
}

std::string Fidelity::text() const
{
    const std::string opening = isOfNumbers ? fmt::format("On {}, they follow the teacher with an R² of {}",
                                                          counted(rows, "held-out row"), decimalText(agreement))
                                            : fmt::format("They agree with the teacher on {:.1f}% of {}",
                                                          100 * agreement, counted(rows, "held-out row"));
    return fmt::format("{}. Their {} differ from its by {} on average, and by at most {} in 99% of the rows.", opening,
                       isOfNumbers ? "numbers" : "probabilities", numberText(meanGap, 3), numberText(highGap, 3));
}

Json toJson(const std::optional<Fidelity>& fidelity)
{
    if (!fidelity)
        return {};
    return {{"agreement", fidelity->agreement},
            {"mean_gap", fidelity->meanGap},
            {"p99_gap", roundedTo(fidelity->highGap, 3)},
            {"rows", fidelity->rows},
            {"teacher_saw_test_rows", fidelity->teacherSawTestRows}};
}

} // namespace icd
