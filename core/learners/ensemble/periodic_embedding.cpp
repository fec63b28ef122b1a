#include "core/learners/ensemble/periodic_embedding.h"

#include <numbers>

namespace icd {
namespace {

constexpr Eigen::Index embeddingWidth = 4;
constexpr int embeddingKnots = 48;
constexpr int embeddingWaves = 24;
constexpr double waveDecay = 1.25; // Quick waves are faint, and so are learnt late.
constexpr std::size_t mostEmbeddedColumns = 200;

Eigen::Map<Eigen::Array4f> entryOf(const fused::Tile& table, int row, int column)
{
    return Eigen::Map<Eigen::Array4f>(table.slice(row, 1).data + embeddingWidth * column);
}

} // namespace

PeriodicEmbedding::PeriodicEmbedding(const Matrix& cells, int learnt) : m_waves(embeddingKnots, embeddingWaves)
{
    std::vector<int> flags;
    std::vector<int> embedded;
    for (int column = 0; column < cells.cols(); ++column) {
        const Eigen::ArrayXf own = cells.col(column).head(learnt);
        const bool isFlag = (own == own.minCoeff() || own == own.maxCoeff()).all();
        (isFlag || embedded.size() == mostEmbeddedColumns ? flags : embedded).push_back(column);
    }
    m_flags = cells(Eigen::indexing::all, flags).cwiseMax(-8).cwiseMin(8);
    m_places = m_straight = cells(Eigen::indexing::all, embedded).cwiseMax(-5).cwiseMin(5);
    for (auto column : m_places.colwise()) {
        const float low = std::max(-3.0F, column.head(learnt).minCoeff());
        const float range = std::max(1e-6F, std::min(3.0F, column.head(learnt).maxCoeff()) - low);
        column = ((column.array() - low) / range).max(0).min(0.9999F) * (embeddingKnots - 1);
    }
    for (int knot = 0; knot < embeddingKnots; ++knot) {
        for (int wave = 1; wave <= embeddingWaves; ++wave)
            m_waves(knot, wave - 1) = static_cast<float>(
                std::cos(std::numbers::pi * wave * knot / (embeddingKnots - 1)) / std::pow(wave, waveDecay));
    }
}

int PeriodicEmbedding::width() const
{
    return static_cast<int>(embeddingWidth * m_places.cols() + m_flags.cols());
}

int PeriodicEmbedding::factorCount() const
{
    return static_cast<int>(factors().size());
}

Eigen::Map<const Matrix> PeriodicEmbedding::factors() const
{
    return {m_values, embeddingWaves, embeddingWidth * m_places.cols()};
}

void PeriodicEmbedding::load(const float* values)
{
    m_values = values;
    m_table = fused::Tile(embeddingKnots, factors().cols());
    fused::setProduct(m_table, {m_waves.data(), embeddingWaves, 1}, fused::Tile::copyOf(factors()));
}

fused::Tile PeriodicEmbedding::forward(const std::vector<int>& rows) const
{
    const auto embedded = static_cast<int>(m_places.cols());
    const float* gains = m_values + factorCount();
    fused::Tile result = fused::Tile::zeros(std::ssize(rows), width());
    for (int place = 0; place < result.rows(); ++place) {
        const int row = rows[place];
        for (int column = 0; column < embedded; ++column) {
            const auto knot = static_cast<int>(m_places(row, column));
            const float share = m_places(row, column) - static_cast<float>(knot);
            entryOf(result, place, column) = gains[column] * (entryOf(m_table, knot, column) * (1 - share) +
                                                              entryOf(m_table, knot + 1, column) * share +
                                                              Eigen::Array4f(1, 0, 0, 0) * m_straight(row, column));
        }
        float* flags = entryOf(result, place, embedded).data();
        for (int column = 0; column < m_flags.cols(); ++column)
            flags[column] = gains[embedded + column] * m_flags(row, column);
    }
    return result;
}

void PeriodicEmbedding::backward(const std::vector<int>& rows, const fused::Tile& slopes, float* gradient) const
{
    const auto embedded = static_cast<int>(m_places.cols());
    const fused::Tile ofTable = fused::Tile::zeros(embeddingKnots, factors().cols());
    float* ofGains = gradient + factorCount();
    for (int place = 0; place < slopes.rows(); ++place) {
        const int row = rows[place];
        for (int column = 0; column < embedded; ++column) {
            const auto knot = static_cast<int>(m_places(row, column));
            const float share = m_places(row, column) - static_cast<float>(knot);
            const Eigen::Array4f own = entryOf(slopes, place, column);
            entryOf(ofTable, knot, column) += own * (1 - share);
            entryOf(ofTable, knot + 1, column) += own * share;
            ofGains[column] += own[0] * m_straight(row, column);
        }
        const float* ofFlags = entryOf(slopes, place, embedded).data();
        for (int column = 0; column < m_flags.cols(); ++column)
            ofGains[embedded + column] += ofFlags[column] * m_flags(row, column);
    }
    const fused::Tile product(embeddingWaves, factors().cols());
    fused::setProduct(product, {m_waves.data(), 1, embeddingWaves}, ofTable);
    Eigen::Map<Matrix> ofFactors(gradient, embeddingWaves, factors().cols());
    product.copyTo(ofFactors);
    for (int column = 0; column < embedded; ++column) {
        auto own = ofFactors.middleCols<embeddingWidth>(embeddingWidth * column);
        ofGains[column] += own.cwiseProduct(factors().middleCols<embeddingWidth>(embeddingWidth * column)).sum();
        own *= m_values[factorCount() + column];
    }
}

} // namespace icd
