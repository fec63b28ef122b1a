#include "core/distill/settling.h"

#include <ATen/CPUGeneratorImpl.h>

namespace icd {
namespace {

double knob(const char* name, double fallback)
{
    const char* text = std::getenv(name);
    return text ? std::atof(text) : fallback;
} // TUNING

} // namespace

Settling::Settling(const std::vector<CategoryGrid>& categories, int columns, const at::TensorOptions& options)
    : m_needed(!categories.empty())
{
    Matrix isCategory = Matrix::Zero(1, columns);
    Matrix first = isCategory;
    Matrix last = isCategory;
    Matrix spacing = Matrix::Ones(1, columns);
    for (const CategoryGrid& grid : categories) {
        isCategory(grid.column) = 1;
        first(grid.column) = grid.first;
        spacing(grid.column) = grid.spacing;
        last(grid.column) = grid.first + grid.spacing * static_cast<float>(grid.count - 1);
    }
    m_isCategory = toTensor(isCategory, options) > 0;
    m_first = toTensor(first, options);
    m_spacing = toTensor(spacing, options);
    m_last = toTensor(last, options);
}

at::Tensor Settling::rounded(const at::Tensor& points) const
{
    const at::Tensor codes = ((at::clamp(points, m_first, m_last) - m_first) / m_spacing).round();
    return at::where(m_isCategory, m_first + codes * m_spacing, points);
}

at::Tensor Settling::drawDeadlines(std::int64_t points, std::uint64_t seed) const
{
    const at::Tensor draws = at::rand({points, m_first.size(1)}, at::detail::createCPUGenerator(seed));
    // Most cells are fixed early, while many others are still free to make up for them.
    const at::Tensor deadlines = knob("S_END", 0.9) * (1 - draws.pow(knob("S_POW", 0.5)));
    return upload(deadlines, m_first.options()).masked_fill(m_isCategory.logical_not(), 2);
}

at::Tensor Settling::partlyRounded(const at::Tensor& points, const at::Tensor& deadlines, double share) const
{
    return at::where(deadlines <= share, rounded(points), points);
}

at::Tensor Settling::advance(const at::Tensor& points, const at::Tensor& direction, double rate,
                             const at::Tensor& deadlines, double share) const
{
    const at::Tensor gain =
        at::where(deadlines <= share, knob("S_STE", 0) * std::pow(1 - share, knob("S_DECAY", 1)), 1.0) *
        m_spacing.pow(knob("S_UNIT", 0));
    const at::Tensor margin = (deadlines <= share) * m_spacing * knob("S_MARGIN", 0);
    at::Tensor moved =
        at::where(m_isCategory,
                  at::clamp(points - rate * knob("S_RATE", 5) * gain * direction, m_first - margin, m_last + margin),
                  points - rate * knob("S_NUM", 3) * (1 - share) * direction);
    return moved + knob("S_PROX", 0) * share * (rounded(moved) - moved);
}

} // namespace icd
