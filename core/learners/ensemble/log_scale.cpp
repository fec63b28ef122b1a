#include "core/learners/ensemble/log_scale.h"

namespace icd {

LogScale::LogScale(const Labels& labels)
{
    const Eigen::ArrayXf centred = labels.numberColumn().array() - labels.numberColumn().mean();
    const float spread = std::sqrt(centred.square().mean()) + 1e-6F;
    m_skew = (centred / spread).cube().mean();
    m_sign = m_skew < 0 ? -1 : 1;
    Eigen::VectorXf sorted = m_sign * labels.numberColumn();
    std::ranges::sort(sorted);
    m_floor = sorted[0] - std::max(0.1F * (sorted[sorted.size() / 2] - sorted[0]), 0.02F * spread);
    const Eigen::ArrayXf logs = heightsOf(labels).log();
    m_mean = logs.mean();
    m_spread = std::sqrt((logs - m_mean).square().mean()) + 1e-6F;
}

bool LogScale::isCalledFor() const
{
    return std::abs(m_skew) > 0.7F;
}

Eigen::ArrayXf LogScale::heightsOf(const Labels& labels) const
{
    return m_sign * labels.numberColumn().array() - m_floor;
}

Labels LogScale::of(const Labels& labels) const
{
    return labels.withNumbers((heightsOf(labels).log() - m_mean) / m_spread);
}

Matrix LogScale::back(const Matrix& logs, const Labels& labels) const
{
    const Eigen::ArrayXf due = heightsOf(labels);
    const Eigen::ArrayXf heights = (logs.col(0).array() * m_spread + m_mean).min(std::log(due.maxCoeff())).exp();
    return m_sign * (heights * (due.mean() / heights.head(due.size()).mean()) + m_floor);
}

} // namespace icd
