#include "core/base/labels.h"

#include <cmath>

namespace icd {

Labels::Labels(std::vector<float> numbers, LabelScale scale) : m_strata(numbers.size())
{
    std::ranges::transform(numbers, m_strata.begin(),
                           [&](float value) { return std::isnan(value) ? -1 : scale.bandOf(value); });
    m_kind = Numbers{std::move(numbers), std::move(scale)};
}

int Labels::strataCount() const
{
    return task() == Task::Regression ? static_cast<int>(scale().edges.size()) + 1 : classCount();
}

std::vector<float> Labels::values() const
{
    return task() == Task::Regression ? numbers() : std::vector<float>(m_strata.begin(), m_strata.end());
}

Matrix Labels::targets() const
{
    return Matrix::NullaryExpr(size(), targetCount(), [this](Eigen::Index row, Eigen::Index output) {
        return target(static_cast<int>(row), static_cast<int>(output));
    });
}

const std::vector<int>& Labels::classes() const
{
    if (!std::holds_alternative<Classes>(m_kind))
        throw std::bad_variant_access();
    return m_strata;
}

int Labels::classCount() const
{
    const auto* own = std::get_if<Classes>(&m_kind);
    return own == nullptr ? 0 : own->count;
}

Eigen::ArrayXf Labels::weightColumn() const
{
    return Eigen::ArrayXf::NullaryExpr(size(), [this](Eigen::Index row) { return weight(static_cast<int>(row)); });
}

Eigen::RowVectorXf Labels::meanTargets() const
{
    if (m_weights.empty())
        return targets().colwise().mean();
    return weightColumn().matrix().transpose() * targets() / weightColumn().sum();
}

Labels Labels::withNumbers(const Eigen::VectorXf& numbers) const
{
    Labels other(std::vector<float>(numbers.begin(), numbers.end()), scale());
    if (other.size() == size())
        other.m_weights = m_weights;
    return other;
}

Labels Labels::pick(const std::vector<int>& rows) const
{
    const auto among = [&]<typename Value>(const std::vector<Value>& all) {
        std::vector<Value> picked(rows.size());
        std::ranges::transform(rows, picked.begin(), [&](int row) { return all[row]; });
        return picked;
    };
    Labels chosen =
        task() == Task::Regression ? Labels(among(numbers()), scale()) : Labels(among(m_strata), classCount());
    if (!m_weights.empty())
        chosen.m_weights = among(m_weights);
    return chosen;
}

Labels Labels::ofStratum(int stratum) const
{
    if (task() == Task::Classification)
        return {std::vector{stratum}, classCount()};
    // An outer band has no other end, so it is taken to be a standard deviation wide.
    const std::vector<float>& edges = scale().edges;
    const float middle = stratum == 0                   ? edges.front() - 0.5F
                         : stratum == std::ssize(edges) ? edges.back() + 0.5F
                                                        : (edges[stratum - 1] + edges[stratum]) / 2;
    return {std::vector{middle}, scale()};
}

void Labels::append(const Labels& more)
{
    if (!m_weights.empty() || !more.m_weights.empty()) {
        m_weights.resize(size(), 1);
        for (int row = 0; row < more.size(); ++row)
            m_weights.push_back(more.weight(row));
    }
    m_strata.insert(m_strata.end(), more.m_strata.begin(), more.m_strata.end());
    if (auto* own = std::get_if<Numbers>(&m_kind))
        own->values.insert(own->values.end(), more.numbers().begin(), more.numbers().end());
}

void Labels::assign(int row, const Labels& one)
{
    m_strata[row] = one.stratum(0);
    if (auto* own = std::get_if<Numbers>(&m_kind))
        own->values[row] = one.numbers()[0];
}

} // namespace icd
