#include "widgets/stage/stage_axis.h"

#include "widgets/style/controls.h"

#include <qcustomplot.h>

namespace icd {
namespace {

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
        const bool isDiscrete = m_feature.isCategorical() || m_feature.kind == ValueKind::Date;
        const double step = isDiscrete ? std::max(1.0, std::floor(getTickStep(values))) : getTickStep(values);
        ticks.clear();
        QVector<QString> texts;
        for (const double value : createTickVector(step, values)) {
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

} // namespace

void labelAxis(QCPAxis& axis, int direction, const Plane& plane, const Encoding& encoding)
{
    const int column = plane.column(direction);
    FeatureEncoding units;
    if (direction == 1 && plane.isLine()) {
        units = {.kind = ValueKind::Category, .categories = encoding.classes};
        axis.setLabel(qs(printable(encoding.columns[encoding.labelColumn])));
    } else if (column == Plane::noColumn) {
        axis.setLabel(QString("component %1 (%2% of the variance)")
                          .arg(direction + 1)
                          .arg(qRound(100 * plane.varianceShare(direction))));
    } else {
        units = encoding.features[column];
        axis.setLabel(qs(printable(encoding.featureName(column))));
    }
    axis.setTicker(QSharedPointer<UnitTicker>::create(std::move(units)));
}

} // namespace icd
