#include "core/distill/rounding.h"

#include <ATen/CPUGeneratorImpl.h>

namespace icd {
namespace {

// Chosen on validation rows; docs/method.md describes the scheme.
constexpr double lastDeadline = 0.8;
constexpr double deadlineSkew = 0.8; // Below 1, cells are rounded a little sooner, while more others are free.
constexpr double freeCellGain = 7;   // Of the rate, in steps between categories: a cell must be able to reach another.
constexpr double roundedCellGain = 3.5;
constexpr double outerMargin = 0.3; // In steps between categories. It keeps an outer category from flickering.
constexpr std::size_t mostCoarseLevels = 6;

} // namespace

StraightThroughRounding::StraightThroughRounding(const DistillProblem& problem, const std::vector<ColumnCurve>& curves,
                                                 const at::TensorOptions& options)
{
    const int columns = problem.training.cellColumns();
    Matrix isCategory = Matrix::Zero(1, columns);
    Matrix first = isCategory;
    Matrix last = isCategory;
    Matrix spacing = Matrix::Ones(1, columns);
    for (const CategoryGrid& grid : problem.categories) {
        isCategory(grid.column) = 1;
        first(grid.column) = grid.first;
        spacing(grid.column) = grid.spacing;
        last(grid.column) = grid.first + grid.spacing * static_cast<float>(grid.count - 1);
    }
    Matrix isCoarse = isCategory;
    for (const CellLevels& own : problem.levels) {
        const ColumnCurve curve = curves.empty() ? ColumnCurve() : curves[own.column];
        first(own.column) = curve(own.values.front());
        last(own.column) = curve(own.values.back());
        isCoarse(own.column) = own.values.size() <= mostCoarseLevels ? 1 : 0;
        spacing(own.column) = (last(own.column) - first(own.column)) / static_cast<float>(own.values.size() - 1);
    }
    if (!problem.levels.empty())
        m_realCells.emplace(problem.levels, curves, options);
    m_isCoarse = toTensor(isCoarse, options) > 0;
    m_isCategory = toTensor(isCategory, options) > 0;
    m_first = toTensor(first, options);
    m_spacing = toTensor(spacing, options);
    m_margin = m_spacing * outerMargin;
    m_last = toTensor(last, options);
}

at::Tensor StraightThroughRounding::rounded(const at::Tensor& points) const
{
    const at::Tensor codes = ((at::clamp(points, m_first, m_last) - m_first) / m_spacing).round();
    return at::where(m_isCategory, m_first + codes * m_spacing, m_realCells ? m_realCells->rounded(points) : points);
}

at::Tensor StraightThroughRounding::drawDeadlines(std::int64_t points, std::uint64_t seed) const
{
    const at::Tensor draws = at::rand({points, m_first.size(1)}, at::detail::createCPUGenerator(seed));
    const at::Tensor deadlines = lastDeadline * (1 - draws.pow(deadlineSkew));
    const at::Tensor uploaded = upload(deadlines, m_first.options());
    return m_realCells ? m_realCells->sharedInGroups(uploaded) : uploaded.masked_fill(m_isCategory.logical_not(), 2);
}

at::Tensor StraightThroughRounding::partlyRounded(const at::Tensor& points, const at::Tensor& deadlines,
                                                  const at::Tensor& share) const
{
    return at::where(deadlines <= share, rounded(points), points);
}

at::Tensor StraightThroughRounding::advance(const at::Tensor& points, const at::Tensor& direction,
                                            const at::Tensor& rate, const at::Tensor& deadlines,
                                            const at::Tensor& share) const
{
    const at::Tensor isRounded = deadlines <= share;
    const at::Tensor left = 1 - share;
    const at::Tensor gains = (roundedCellGain * left).where(isRounded, freeCellGain);
    const at::Tensor margin = isRounded * m_margin;
    const at::Tensor numbers = points.addcmul(direction, rate * left, -numberGain);
    const at::Tensor coarse = points.addcmul(direction, rate * m_spacing * gains, -1);
    return at::where(m_isCoarse, coarse.clamp(m_first - margin, m_last + margin),
                     m_realCells ? numbers.clamp(m_first, m_last) : numbers);
}

} // namespace icd
