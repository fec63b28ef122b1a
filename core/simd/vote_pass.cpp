#include "core/simd/vote_pass.h"

#include "core/simd/tile.h"

#include <bit>
#include <utility>
#include <vector>

namespace icd::fused {
namespace {

using PerHead = Eigen::Array<float, voteHeads, 1>;

/// Where a cell lies among its column's knots.
struct KnotPlace {
    int row;        ///< Of the weights: the knot below it.
    float share;    ///< Of the way to the next.
    float straight; ///< The cell itself, or 0 for a category.
};

PerHead headsAt(const float* weights, int row)
{
    return Eigen::Map<const PerHead>(weights + std::ptrdiff_t{row} * voteHeads);
}

void addToHeads(float* weights, int row, const PerHead& values)
{
    Eigen::Map<PerHead>(weights + std::ptrdiff_t{row} * voteHeads) += values;
}

/// What every tile reads: each head's view of the columns, and its keys.
class VoteKeys {
public:
    VoteKeys(std::span<const PlaceGrid> grids, const VoteValues& context)
        : m_context(context), m_columns(static_cast<int>(grids.size())),
          m_factors(context.weights.topRows(m_columns + 1).array().exp()), m_keys(voteHeads * points(), m_columns + 1),
          m_places(static_cast<std::size_t>(points()) * m_columns)
    {
        m_factors.row(m_columns) /= voteHeads;
        int start = m_columns + 1;
        for (const PlaceGrid& grid : grids)
            m_grids.push_back({grid.first, 1 / grid.spacing,
                               static_cast<float>(grid.knots - (grid.placesUnknown ? 2 : 1)), grid.knots - 2,
                               std::exchange(start, start + grid.knots), grid.isCategory ? 0.0F : 1.0F,
                               grid.placesUnknown});
        const std::ptrdiff_t headStride = std::ptrdiff_t{points()} * m_keys.width();
        for (int point = 0; point < points(); ++point) {
            float* key = m_keys.slice(point, 1).data;
            PerHead squares = PerHead::Zero();
            for (int column = 0; column < m_columns; ++column) {
                const PerHead own =
                    seen(m_places[point * m_columns + column] = locate(context.cells(point, column), column), column);
                squares += own.square();
#pragma GCC unroll 8
                for (int head = 0; head < voteHeads; ++head)
                    key[head * headStride + column] = own[head];
            }
            for (int head = 0; head < voteHeads; ++head)
                key[head * headStride + m_columns] = context.masses(point, head) - squares[head] / 2;
        }
    }

    int points() const { return static_cast<int>(m_context.cells.rows()); }
    int columns() const { return m_columns; }
    int outputs() const { return static_cast<int>(m_context.votes.cols()); }
    /// Fewer among many points, so that a tile's attention weights stay in the second cache.
    int rowsPerTile() const { return points() > 250 ? 16 : points() > 100 ? 32 : 64; }
    float gain(int head) const { return m_factors(m_columns, head); }
    /// [n, F + 1]. The last column holds the masses, less half of the keys' squares.
    Factor keys(int head) const { return asFactor(m_keys.slice(head * points(), points())); }
    Factor votes() const { return {m_context.votes.data(), m_context.votes.outerStride(), 1}; }

    [[gnu::always_inline]] KnotPlace locate(float cell, int column) const
    {
        const Grid& grid = m_grids[column];
        if (grid.placesUnknown && cell == 0)
            return {grid.start + grid.lastBelow, 1, 0};
        const float place = std::min(grid.last, std::max(0.0F, (cell - grid.first) * grid.density));
        const int knot = std::min(static_cast<int>(place), grid.lastBelow);
        return {grid.start + knot, place - static_cast<float>(knot), cell * grid.straightShare};
    }

    [[gnu::always_inline]] PerHead seen(const KnotPlace& place, int column) const
    {
        const PerHead below = headsAt(m_context.weights.data(), place.row);
        return headsAt(m_factors.data(), column) * (below + place.share * rise(place) + place.straight);
    }

    /// From the gradient in what the heads see of a cell to that in the weights.
    [[gnu::always_inline]] void addToWeights(float* ofWeights, const KnotPlace& place, int column,
                                             const PerHead& ofSeen) const
    {
        const PerHead ofBend = ofSeen * headsAt(m_factors.data(), column);
        addToHeads(ofWeights, column, ofSeen * seen(place, column));
        addToHeads(ofWeights, place.row, ofBend * (1 - place.share));
        addToHeads(ofWeights, place.row + 1, ofBend * place.share);
    }

    /// `ofKeys` is [H × n, F + 1].
    void backward(const Tile& ofKeys, VoteValues& gradient) const
    {
        const std::ptrdiff_t headStride = std::ptrdiff_t{points()} * ofKeys.width();
        for (int point = 0; point < points(); ++point) {
            const auto entry = [own = ofKeys.slice(point, 1).data, headStride](int column) {
                return PerHead(
                    Eigen::Map<const PerHead, 0, Eigen::InnerStride<>>(own + column, Eigen::InnerStride<>(headStride)));
            };
            const PerHead ofMass = entry(m_columns);
            gradient.masses.row(point) = ofMass;
            for (int column = 0; column < m_columns; ++column) {
                const KnotPlace& place = m_places[point * m_columns + column];
                const Grid& grid = m_grids[column];
                const PerHead ofSeen = entry(column) - ofMass * seen(place, column);
                addToWeights(gradient.weights.data(), place, column, ofSeen);
                const float within = (m_context.cells(point, column) - grid.first) * grid.density;
                const float density = within >= 0 && within <= grid.last ? grid.density : 0;
                gradient.cells(point, column) =
                    (ofSeen * headsAt(m_factors.data(), column) * (rise(place) * density + grid.straightShare)).sum();
            }
        }
    }

private:
    struct Grid {
        float first;
        float density;
        float last;
        int lastBelow;
        int start;
        float straightShare;
        bool placesUnknown;
    };

    [[gnu::always_inline]] PerHead rise(const KnotPlace& place) const
    {
        return headsAt(m_context.weights.data(), place.row + 1) - headsAt(m_context.weights.data(), place.row);
    }

    const VoteValues& m_context;
    int m_columns;
    Matrix m_factors; ///< [F + 1, H]: the columns' weights, and then the gains.
    std::vector<Grid> m_grids;
    Tile m_keys;
    std::vector<KnotPlace> m_places;
};

/// The buffers in which one thread takes its tiles.
class VoteTiles {
public:
    explicit VoteTiles(const VoteKeys& keys)
        : m_keys(keys), m_width(keys.rowsPerTile()), m_depth(keys.columns() + 1),
          m_places(static_cast<std::size_t>(m_width) * keys.columns()),
          m_seen(Tile::zeros(voteHeads * m_depth, m_width)), m_attention(voteHeads * keys.points(), m_width),
          m_tallies(voteHeads * keys.outputs(), m_width)
    {
        for (int head = 1; head <= voteHeads; ++head)
            m_seen.cells().row(head * m_depth - 1).setOnes();
    }

    Matrix forward(const Eigen::Ref<const Matrix>& rows)
    {
        const int columns = m_keys.columns();
        const std::ptrdiff_t headStride = std::ptrdiff_t{m_depth} * m_width;
        for (int row = 0; row < rows.rows(); ++row) {
            const float* cells = rows.row(row).data();
            for (int column = 0; column < columns; ++column) {
                const PerHead own =
                    m_keys.seen(m_places[row * columns + column] = m_keys.locate(cells[column], column), column);
                float* entry = m_seen.data() + std::ptrdiff_t{column} * m_width + row;
#pragma GCC unroll 8
                for (int head = 0; head < voteHeads; ++head)
                    entry[head * headStride] = own[head];
            }
        }
        Matrix outputs = Matrix::Zero(rows.rows(), m_keys.outputs());
        for (int head = 0; head < voteHeads; ++head) {
            setProduct(attention(head), m_keys.keys(head), m_seen.slice(head * m_depth, m_depth));
            primitives().softmax(attention(head));
            setProduct(m_tallies.slice(head * m_keys.outputs(), m_keys.outputs()), transposed(m_keys.votes()),
                       attention(head));
            outputs += m_keys.gain(head) * tally(head).leftCols(rows.rows()).matrix().transpose();
        }
        return outputs;
    }

    /// Sums over the tiles of one thread.
    struct Gradient {
        Tile ofKeys;  ///< [H × n, F + 1]
        Tile ofVotes; ///< [n, O]
        Matrix ofWeights;
    };

    /// From the gradient in the last tile's outputs.
    void backward(const Matrix& slopes, Gradient& sums) const
    {
        const int columns = m_keys.columns();
        const int points = m_keys.points();
        const auto count = static_cast<int>(slopes.rows());
        const Tile ofScores(points, m_width);
        const Tile ofSeen(voteHeads * columns, m_width);
        const Tile ofTally = Tile::zeros(m_keys.outputs(), m_width);
        const Tile means(1, m_width);
        const Tile ofTallyByRow = Tile::zeros(count, m_keys.outputs());
        const Tile seenByRow = Tile::zeros(count, m_depth);
        for (int head = 0; head < voteHeads; ++head) {
            for (int output = 0; output < m_keys.outputs(); ++output)
                ofTallyByRow.cells().col(output) = ofTally.cells().row(output).head(count) =
                    m_keys.gain(head) * slopes.col(output);
            means.cells().setZero();
            for (int output = 0; output < m_keys.outputs(); ++output)
                means.cells() += ofTally.cells().row(output) * tally(head).row(output);
            sums.ofWeights(columns, head) += means.cells().sum();
            addProduct(sums.ofVotes, asFactor(attention(head)), ofTallyByRow);
            setProduct(ofScores, m_keys.votes(), ofTally);
            primitives().softmaxBackward(ofScores, attention(head), means.data());
            seenByRow.matrix(m_depth) = m_seen.matrix(count).middleRows(head * m_depth, m_depth).transpose();
            addProduct(sums.ofKeys.slice(head * points, points), asFactor(ofScores), seenByRow);
            setProduct(ofSeen.slice(head * columns, columns), transposed(m_keys.keys(head)), ofScores);
        }
        const Eigen::InnerStride<> headStride(std::ptrdiff_t{columns} * m_width);
        for (int row = 0; row < count; ++row) {
            for (int column = 0; column < columns; ++column)
                m_keys.addToWeights(
                    sums.ofWeights.data(), m_places[row * columns + column], column,
                    Eigen::Map<const PerHead, 0, Eigen::InnerStride<>>(ofSeen.slice(column, 1).data + row, headStride));
        }
    }

private:
    Block attention(int head) const { return m_attention.slice(head * m_keys.points(), m_keys.points()); }
    Tile::Cells tally(int head) const
    {
        return {m_tallies.slice(head * m_keys.outputs(), 1).data, m_keys.outputs(), m_width};
    }

    const VoteKeys& m_keys;
    int m_width;
    int m_depth;
    std::vector<KnotPlace> m_places; ///< [rows, F]
    Tile m_seen;                     ///< [H × (F + 1), rows], where each head's last row is ones.
    Tile m_attention;                ///< [H × n, rows]
    Tile m_tallies;                  ///< [H × O, rows]
};

/// The work alone decides, and not the threads, so that sums are the same with any number of those.
int sharesOf(const VoteKeys& keys, Eigen::Index rows)
{
    constexpr double workPerShare = 200'000; // Some 0.2 ms, which repays waking a thread.
    const double work = static_cast<double>(rows) * keys.points() * (keys.columns() + keys.outputs() + 10);
    return static_cast<int>(std::bit_floor(
        static_cast<unsigned>(std::clamp(work / workPerShare, 1.0, std::max(1.0, static_cast<double>(rows) / 64)))));
}

} // namespace

void voteOn(std::span<const PlaceGrid> grids, const VoteValues& context, const Eigen::Ref<const Matrix>& rows,
            Eigen::Ref<Matrix> outputs, RunJobs inParallel)
{
    const VoteKeys keys(grids, context);
    const int shares = std::min(16, sharesOf(keys, rows.rows()));
    inParallel(shares, [&](int index) {
        const Share share(static_cast<int>(rows.rows()), shares, index);
        VoteTiles tiles(keys);
        for (int first = share.begin; first < share.end; first += keys.rowsPerTile()) {
            const int count = std::min(keys.rowsPerTile(), share.end - first);
            outputs.middleRows(first, count) = tiles.forward(rows.middleRows(first, count));
        }
    });
}

void voteGradient(std::span<const PlaceGrid> grids, const VoteValues& context, const Eigen::Ref<const Matrix>& rows,
                  const LossSlopes& slopes, VoteValues gradient, RunJobs inParallel)
{
    const VoteKeys keys(grids, context);
    const int shares = std::min(4, sharesOf(keys, rows.rows()));
    std::vector<VoteTiles::Gradient> sums(shares);
    inParallel(shares, [&](int index) {
        const Share share(static_cast<int>(rows.rows()), shares, index);
        sums[index] = {Tile::zeros(voteHeads * keys.points(), keys.columns() + 1),
                       Tile::zeros(keys.points(), keys.outputs()), Matrix::Zero(context.weights.rows(), voteHeads)};
        VoteTiles tiles(keys);
        for (int first = share.begin; first < share.end; first += keys.rowsPerTile()) {
            Matrix outputs = tiles.forward(rows.middleRows(first, std::min(keys.rowsPerTile(), share.end - first)));
            slopes(outputs, first);
            tiles.backward(outputs, sums[index]);
        }
    });
    for (int index = 1; index < shares; ++index) {
        sums[0].ofKeys.cells() += sums[index].ofKeys.cells();
        sums[0].ofVotes.cells() += sums[index].ofVotes.cells();
        sums[0].ofWeights += sums[index].ofWeights;
    }
    gradient.votes = sums[0].ofVotes.matrix(keys.outputs());
    gradient.weights = sums[0].ofWeights;
    keys.backward(sums[0].ofKeys, gradient);
}

} // namespace icd::fused
