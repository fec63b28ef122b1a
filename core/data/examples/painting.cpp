#include "core/data/examples/painting.h"

#include "core/data/interpreting/column_builder.h"
#include "core/data/interpreting/interpret.h"

#include <algorithm>

namespace icd {

Painting::Painting()
{
    for (char name = 'A'; name < 'A' + maxClasses; ++name)
        m_classes.emplace_back(1, name);
}

Painting::Painting(const Dataset& data) : Painting()
{
    const Table& table = *data.table;
    std::vector<FeatureEncoding> axes = data.encoding.features;
    m_isCurve = table.isRegression();
    if (data.encoding.isRegression())
        axes.push_back(*data.encoding.label);
    else
        m_label = table.label().name;
    if (!m_isCurve && !std::equal(table.classes().begin(), table.classes().end(), m_classes.begin())) {
        m_classes = table.classes();
        while (m_classes.size() < maxClasses)
            m_classes.push_back(
                fmt::format("{} {}", table.classes().back(), m_classes.size() - table.classes().size() + 2));
    }
    std::array<std::vector<double>, 2> positions;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const FeatureEncoding& feature = axes[axis];
        std::vector<double>& values = positions[axis] = *table.columns[feature.column].numbers;
        std::ranges::replace_if(values, [](double value) { return std::isnan(value); }, feature.mean);
        const auto [low, high] = std::ranges::minmax(values);
        m_axes[axis] = {table.columns[feature.column].name, low - (high - low) / 8, 1.25 * (high - low)};
        for (double& value : values)
            value = (value - m_axes[axis].low) / m_axes[axis].length;
    }
    for (int row = 0; row < table.rows; ++row)
        m_dots.push_back({positions[0][row], positions[1][row], m_isCurve ? 0 : (*table.label().codes)[row]});
}

bool Painting::canStartFrom(const Dataset& data)
{
    const auto isNumber = [](const FeatureEncoding& feature) { return feature.kind == ValueKind::Number; };
    return data.encoding.features.size() == (data.encoding.isRegression() ? 1 : 2) &&
           isNumber(data.encoding.predictedLabel()) && std::ranges::all_of(data.encoding.features, isNumber) &&
           data.table->rows <= maxDots && data.encoding.strata.size() <= maxClasses;
}

void Painting::spray(const Dot& centre, double radius)
{
    for (int drop = 0; drop < 4 && m_dots.size() < maxDots; ++drop) {
        const double distance = radius * std::sqrt(m_random.uniform());
        const double angle = m_random.uniform(0, 2 * std::numbers::pi);
        const Dot dot{centre.x + distance * std::cos(angle), centre.y + distance * std::sin(angle), centre.label};
        if (std::min(dot.x, dot.y) >= 0 && std::max(dot.x, dot.y) <= 1)
            m_dots.push_back(dot);
    }
}

void Painting::erase(double x, double y, double radius)
{
    std::erase_if(m_dots, [&](const Dot& dot) { return std::hypot(dot.x - x, dot.y - y) <= radius; });
}

std::string Painting::lack() const
{
    constexpr std::size_t leastCurveDots = 30;
    if (m_isCurve)
        return m_dots.size() < leastCurveDots ? fmt::format("A curve needs at least {} dots.", leastCurveDots) : "";
    int classes = 0;
    for (int label = 0; label < maxClasses; ++label) {
        const auto dots = std::ranges::count(m_dots, label, &Dot::label);
        if (dots > 0 && dots < minRowsPerClass)
            return fmt::format("Class {} needs at least {} dots, or none.", inQuotes(m_classes[label]),
                               minRowsPerClass);
        classes += dots > 0 ? 1 : 0;
    }
    return classes < 2 ? "Paint at least two classes." : "";
}

Table Painting::table() const
{
    const auto text = [&](std::size_t axis, double position) {
        return numberText(m_axes[axis].low + position * m_axes[axis].length, 12);
    };
    const auto cellsOf = [&](int row) {
        return std::vector{text(0, m_dots[row].x), text(1, m_dots[row].y), m_classes[m_dots[row].label]};
    };
    Sheet sheet =
        makeSheet("Painted data", {m_axes[0].name, m_axes[1].name, m_label}, static_cast<int>(m_dots.size()), cellsOf);
    if (m_isCurve) {
        sheet.columns.pop_back();
        return interpret(sheet, {.label = m_axes[1].name, .task = Task::Regression});
    }
    return interpret(sheet, {.label = m_label, .notMissing = m_classes, .keepSpellings = true});
}

} // namespace icd
