#include "widgets/stage/stage_axis.h"

#include "core/pipeline/explain/effects.h"
#include "widgets/style/controls.h"

#include <qcustomplot.h>

namespace icd {
namespace {

constexpr int mostNamedCategories = 60; // In view. Of more, only some have room for their names.

/// Puts ticks at values that are round in the user's units, or on categories.
class UnitTicker : public QCPAxisTicker {
public:
    explicit UnitTicker(FeatureEncoding feature) : m_feature(std::move(feature))
    {
        setTickStepStrategy(tssReadability);
    }

    void generate(const QCPRange& range, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/,
                  QVector<double>& ticks, QVector<double>* /*subTicks*/, QVector<QString>* labels) override
    {
        const QCPRange values = range * m_feature.scale + m_feature.mean;
        const bool isDiscrete =
            m_feature.isCategorical() || m_feature.kind == ValueKind::Date ||
            (!m_feature.levels.empty() && m_feature.kind == ValueKind::Number &&
             std::ranges::all_of(m_feature.levels, [](double level) { return level == std::floor(level); }));
        const bool namesAll = m_feature.isCategorical() &&
                              std::min(values.size(), 1.0 * std::ssize(m_feature.categories)) <= mostNamedCategories;
        const double step = namesAll     ? 1
                            : isDiscrete ? std::max(1.0, std::floor(getTickStep(values)))
                                         : getTickStep(values);
        ticks.clear();
        QVector<QString> texts;
        const QCPRange ticked =
            namesAll ? QCPRange(std::max(0.0, values.lower),
                                std::clamp(values.upper, std::max(0.0, values.lower),
                                           std::max(values.lower, 1.0 * std::ssize(m_feature.categories))))
                     : values;
        for (const double value : createTickVector(step, ticked)) {
            const bool exists =
                !m_feature.isCategorical() || (value >= 0 && value < static_cast<double>(m_feature.categories.size()));
            if (!values.contains(value) || !exists)
                continue;
            ticks << (value - m_feature.mean) / m_feature.scale;
            texts << qs(m_feature.isCategorical() ? printable(m_feature.categories[std::lround(value)], 16)
                                                  : quantityText(value, m_feature.kind, 12));
        }
        if (labels != nullptr)
            *labels = texts;
    }

private:
    FeatureEncoding m_feature;
};

/// Its heaviest columns, such as "0.8 age − 0.5 fare …".
QString mixtureText(const Plane& plane, int direction, const Encoding& encoding)
{
    const Eigen::RowVectorXf weights = plane.weights(direction);
    const std::vector<int> named = plane.namedColumns(direction);
    std::string text;
    for (const int column : named) {
        const std::string name = printable(encoding.featureName(column), direction == 0 ? 18 : 12);
        if (plane.isFlat())
            text += fmt::format("{}{} {}",
                                weights[column] < 0 ? " − "
                                : text.empty()      ? ""
                                                    : " + ",
                                decimalText(std::abs(weights[column]), 1), name);
        else
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, weights[column] < 0 ? "falls" : "rises");
    }
    if (plane.isFlat() && plane.columns() > std::ssize(named))
        text += " …";
    if (plane.kind() == Plane::Kind::Principal)
        text += fmt::format(" ({}{}", qRound(100 * plane.varianceShare(direction)),
                            direction == 0 ? "% of the variance)" : "%)");
    return qs(text).trimmed();
}

} // namespace

std::pair<QString, FeatureEncoding> axisOf(int direction, const Plane& plane, const Encoding& encoding)
{
    const int column = plane.column(direction);
    if (direction == 1 && plane.isLine())
        return {qs(printable(encoding.columns[encoding.labelColumn])),
                encoding.label.value_or(FeatureEncoding{.kind = ValueKind::Category, .categories = encoding.strata})};
    if (column == Plane::noColumn)
        return {mixtureText(plane, direction, encoding), {}};
    return {qs(printable(encoding.featureName(column))), encoding.features[column]};
}

QSharedPointer<QCPAxisTicker> tickerIn(const FeatureEncoding& units)
{
    return QSharedPointer<UnitTicker>::create(units);
}

void labelAxis(QCPAxis& axis, int direction, const Plane& plane, const Encoding& encoding)
{
    const auto [label, units] = axisOf(direction, plane, encoding);
    axis.setLabel(label);
    const std::size_t names = units.categories.size();
    QFont font = axis.labelFont();
    font.setPointSizeF(font.pointSizeF() * (names > 24 ? 0.65 : 0.9));
    axis.setTickLabelFont(font);
    axis.setTickLabelRotation(direction == 1 || names <= 5 ? 0 : names <= 16 ? 30 : 60);
    axis.setTickLabels(plane.isFlat());
    axis.setTicker(tickerIn(units));
}

} // namespace icd
