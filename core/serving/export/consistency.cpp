#include "core/serving/export/consistency.h"

namespace icd {

namespace {

constexpr int mostKnots = 64;

bool isCurve(const ColumnCurve& curve)
{
    return curve.from.size() == curve.to.size() && curve.from.size() != 1 && isRising(curve.from) && isRising(curve.to);
}

/// Unlike a frozen network's, none of its parts may be left out.
bool suitsVote(const ContextParameters& parameters, int points, int columns, int classes)
{
    std::int64_t rows = columns + 1;
    for (const PlaceGrid& grid : parameters.grids) {
        if (grid.knots < (grid.placesUnknown ? 3 : 2) || !std::isfinite(grid.first) || !std::isnormal(grid.spacing) ||
            grid.spacing < 0)
            return false;
        rows += grid.knots;
    }
    const auto has = [](const Matrix& part, Eigen::Index height, int width) {
        return part.rows() == height && part.cols() == width && part.allFinite();
    };
    return std::ssize(parameters.grids) == columns && has(parameters.columnWeights, rows, voteHeads) &&
           has(parameters.labelShifts, points, (classes > 0 ? classes : 2) + voteHeads) &&
           parameters.readout.size() == 0 &&
           (classes > 0 ? has(parameters.classOffsets, 1, classes) : parameters.labelKnots.size() == 2);
}

} // namespace

bool isConsistent(const Notation& notation)
{
    return notation.firstYear >= -100 && notation.firstYear <= 9999 && notation.digits >= 0 && notation.digits <= 15 &&
           (notation.decimalMark.value_or('.') == '.' || notation.decimalMark == ',') &&
           notation.dateOrder <= DateOrder::MonthFirst && notation.suffixes <= Suffixes::Durations;
}

bool isConsistent(const FeatureEncoding& feature, int columns)
{
    return feature.column >= 0 && feature.column < columns && std::isfinite(feature.mean) &&
           std::isfinite(feature.scale) && feature.scale > 0 && feature.isCategorical() != feature.categories.empty() &&
           feature.missingCode < std::ssize(feature.categories) && isRising(feature.levels) &&
           isRising(feature.landmarks) && feature.part <= DatePart::Month &&
           (feature.plausible.empty() || feature.plausible.size() == 2) &&
           feature.pooledCode < std::ssize(feature.categories) &&
           (feature.levels.empty() || !feature.isCategorical()) &&
           (feature.oneHotGroup < 0 || feature.levels.size() == 2) && isConsistent(feature.notation) &&
           std::isfinite(feature.missingFill.value_or(0)) && (!feature.missingFill || !feature.isCategorical());
}

bool isConsistent(const ContextParameters& parameters, int points, int columns, int classes)
{
    const auto fits = [](const Matrix& part, Eigen::Index rows, int width) {
        return part.size() == 0 || (part.rows() == rows && part.cols() == width && part.allFinite());
    };
    const auto knots = static_cast<int>(parameters.labelKnots.size());
    const bool suitsLabel = classes > 0 ? knots == 0 && parameters.errorQuantiles.empty()
                                        : knots != 1 && knots <= mostKnots && isRising(parameters.labelKnots) &&
                                              std::ranges::is_sorted(parameters.errorQuantiles) &&
                                              std::ranges::all_of(parameters.errorQuantiles,
                                                                  [](float error) { return std::isfinite(error); }) &&
                                              (knots > 0 || parameters.columnWeights.size() == 0);
    return suitsLabel && fits(parameters.extrapolation, ExtrapolationRows, columns) &&
           (parameters.logLink.empty() || parameters.logLink.size() == 3) &&
           (classes == 0 || !parameters.bendsAnswers()) &&
           (parameters.labelRange.empty() || (parameters.labelRange.size() == 2 && isRising(parameters.labelRange))) &&
           fits(parameters.readout, ContextParameters::readoutRows, knots) &&
           (parameters.curves.empty() || std::ssize(parameters.curves) == columns) &&
           std::ranges::all_of(parameters.curves, isCurve) && fits(parameters.classOffsets, 1, classes) &&
           (parameters.areForVote()
                ? suitsVote(parameters, points, columns, classes)
                : fits(parameters.labelShifts, points, classes) &&
                      fits(parameters.columnWeights, parameters.columnWeights.rows(), columns + classes + knots));
}

} // namespace icd
