#include "core/learners/ensemble/embedding_network.h"

#include "core/base/random.h"
#include "core/learners/ensemble/category_statistics.h"
#include "core/learners/ensemble/periodic_embedding.h"

namespace icd {
namespace {

constexpr int perceptronLayers = 4;
constexpr float perceptronRate = 0.006F;
constexpr float perceptronDecay = 0.05F;
constexpr float dropoutShare = 0.1F;
constexpr int shortFoldRows = 2000;

/// Its passes are written out, since autograd's bookkeeping would take longer than so small a network's sums.
///
/// Its values lie end to end: each layer's weights [inputs + 1, outputs], whose last row is the bias, and then the
/// embedding's.
class EmbeddingNetwork {
public:
    EmbeddingNetwork(const Fold& fold, Random& random)
        : m_random(random), m_embedding(withCategoriesAsNumbers(fold, CategoryUse::Distances), fold.learnt.size()),
          m_dropout(1 << 15)
    {
        const int hidden = fold.learnt.size() < shortFoldRows ? 64 : 96;
        m_widths = {m_embedding.width(), hidden, hidden, hidden, fold.outputs()};
        for (int layer = 0; layer < perceptronLayers; ++layer)
            m_starts.push_back(m_starts.back() + (m_widths[layer] + 1) * m_widths[layer + 1]);
        for (float& factor : m_dropout)
            factor = random.chance(dropoutShare) ? 0 : 1 / (1 - dropoutShare);
    }

    Eigen::ArrayXf startingValues(const Labels& labels)
    {
        Eigen::ArrayXf values = Eigen::ArrayXf::Ones(size());
        for (float& value : values.head(m_starts.back() + m_embedding.factorCount()))
            value = static_cast<float>(m_random.normal());
        for (int layer = 0; layer < perceptronLayers; ++layer) {
            weights(values, layer) /=
                std::sqrt(static_cast<float>(layer == 0 ? m_embedding.columns() : m_widths[layer]));
            weights(values, layer).bottomRows(1).setZero();
        }
        weights(values, perceptronLayers - 1) *= 0.1F;
        weights(values, perceptronLayers - 1).bottomRows(1) = constantOutputs(labels);
        values.segment(m_starts.back(), m_embedding.factorCount()) *= 0.2F;
        return values;
    }

    /// The gains learn fastest, so that useless columns fade before they are learnt by heart.
    Eigen::ArrayXf rates() const
    {
        Eigen::ArrayXf factors = Eigen::ArrayXf::Constant(size(), 2);
        for (int layer = 0; layer < perceptronLayers; ++layer)
            weights(factors, layer).setConstant(8 / std::sqrt(static_cast<float>(m_widths[layer])));
        factors.tail(m_embedding.columns()) = 6;
        return perceptronRate * factors;
    }

    Matrix answer(Eigen::ArrayXf& values, int first, int count, const StopToken& stop)
    {
        Matrix outputs(count, m_widths.back());
        load(values);
        for (int done = 0; done < count; done += fused::rowsPerTile) {
            stop.check();
            std::vector<int> rows(std::min(fused::rowsPerTile, count - done));
            std::iota(rows.begin(), rows.end(), first + done);
            forward(rows, false).copyTo(outputs.middleRows(done, std::ssize(rows)));
        }
        return outputs;
    }

    Eigen::ArrayXf gradient(Eigen::ArrayXf& values, const std::vector<int>& rows, const Matrix& targets,
                            const Labels& labels)
    {
        using namespace fused;
        const auto count = static_cast<int>(rows.size());
        load(values);
        const Matrix expected = expectedTargets(forward(rows, true).matrix(m_widths.back()), labels.task());
        Tile slopes = Tile::copyOf(labels.pick(rows).weightColumn().matrix().asDiagonal() *
                                   (expected - targets(rows, Eigen::indexing::all)) / static_cast<float>(count));
        Eigen::ArrayXf found = Eigen::ArrayXf::Zero(size());
        for (int layer = perceptronLayers - 1; layer >= 0; --layer) {
            const int inputs = m_widths[layer];
            const Tile ofWeights(inputs + 1, m_widths[layer + 1]);
            setProduct(ofWeights.slice(0, inputs), transposed(asFactor(m_inputs[layer])), slopes);
            setProduct(ofWeights.slice(inputs, 1), ones(), slopes);
            ofWeights.copyTo(weights(found, layer));
            Tile ofInputs(count, inputs);
            setProduct(ofInputs, asFactor(slopes), Tile::of(weights(values, layer).topRows(inputs).transpose()));
            if (layer > 0)
                ofInputs.cells() *= m_slopes[layer - 1].cells();
            slopes = std::move(ofInputs);
        }
        m_embedding.backward(rows, slopes, &found[m_starts.back()]);
        return found;
    }

private:
    static fused::Factor ones()
    {
        static constexpr float one = 1;
        return {&one, 0, 0};
    }

    int size() const { return m_starts.back() + m_embedding.factorCount() + m_embedding.columns(); }

    Eigen::Map<Matrix> weights(Eigen::ArrayXf& all, int layer) const
    {
        return {&all[m_starts[layer]], m_widths[layer] + 1, m_widths[layer + 1]};
    }

    void load(Eigen::ArrayXf& values)
    {
        m_embedding.load(&values[m_starts.back()]);
        m_weights.clear();
        for (int layer = 0; layer < perceptronLayers; ++layer)
            m_weights.push_back(fused::Tile::copyOf(weights(values, layer)));
    }

    fused::Tile forward(const std::vector<int>& rows, bool isLearning)
    {
        using namespace fused;
        Tile flow = m_embedding.forward(rows);
        m_inputs.clear();
        m_slopes.clear();
        for (int layer = 0; layer < perceptronLayers; ++layer) {
            Tile next(flow.rows(), m_widths[layer + 1]);
            setProduct(next, ones(), m_weights[layer].slice(m_widths[layer], 1));
            addProduct(next, asFactor(flow), m_weights[layer].slice(0, m_widths[layer]));
            const bool isHidden = layer + 1 < perceptronLayers;
            if (isHidden)
                primitives().gelu(next, isLearning ? m_slopes.emplace_back(next.rows(), next.width()) : Block{});
            if (isHidden && isLearning) {
                const auto spare = static_cast<int>(m_dropout.size() - next.cells().size());
                const Eigen::Map<const Matrix> mask(&m_dropout[m_random.below(spare)], next.rows(), next.width());
                next.cells() *= mask.array();
                m_slopes.back().cells() *= mask.array();
            }
            m_inputs.push_back(std::exchange(flow, std::move(next)));
        }
        return flow;
    }

    Random& m_random;
    PeriodicEmbedding m_embedding;
    Eigen::ArrayXf m_dropout; ///< Factors, of which each layer takes a run from a random place.
    std::vector<int> m_widths;
    std::vector<int> m_starts{0};
    // For each layer, from the last pass.
    std::vector<fused::Tile> m_weights;
    std::vector<fused::Tile> m_inputs;
    std::vector<fused::Tile> m_slopes;
};

} // namespace

Matrix perceptronOutputs(const Fold& fold, const StopToken& stop)
{
    Random random(fold.seed, Stream::Teacher, 5);
    EmbeddingNetwork network(fold, random);
    const int learnt = fold.learnt.size();
    const Matrix targets = outputTargets(fold.learnt);
    const Eigen::ArrayXf rates = network.rates();
    Eigen::ArrayXf values = network.startingValues(fold.learnt);
    Eigen::ArrayXf mean = Eigen::ArrayXf::Zero(values.size());
    Eigen::ArrayXf meanSquare = mean;
    Eigen::ArrayXf averaged = values;
    Eigen::ArrayXf best = values;
    double bestLoss = std::numeric_limits<double>::infinity();
    int bestUpdate = 0;

    std::vector<int> order = indices(learnt);
    std::vector<int> rows(learnt < shortFoldRows ? 64 : 128);
    const int interval = std::max(10, 3 * fold.watched.size() / static_cast<int>(rows.size()));
    const auto most = static_cast<int>(30 * std::sqrt(learnt));
    for (int update = 1, used = 0; update <= std::min(most, 100 + 2 * interval + bestUpdate * 3 / 2); ++update) {
        stop.check();
        for (int& row : rows) {
            if (used % learnt == 0)
                random.shuffle(order);
            row = order[used++ % learnt];
        }
        // AdamW, with a brief warm-up and a falling rate in the second half.
        const Eigen::ArrayXf gradient = network.gradient(values, rows, targets, fold.learnt);
        mean += 0.1F * (gradient - mean);
        meanSquare += 0.02F * (gradient.square() - meanSquare);
        const auto share = static_cast<float>(std::min({1.0, update / 20.0, 2.0 * (most - update + 1) / most}));
        const auto gain = static_cast<float>(std::sqrt(1 - std::pow(0.98, update)) / (1 - std::pow(0.9, update)));
        values -= share * rates * (gain * mean * (meanSquare + 1e-14F).rsqrt() + perceptronDecay * values);
        averaged += (values - averaged) * (6 / static_cast<float>(update + 5));
        if (update % interval != 0)
            continue;
        const double loss = lossOfOutputs(network.answer(averaged, learnt, fold.watched.size(), stop), fold.watched);
        if (loss < bestLoss)
            std::tie(bestLoss, bestUpdate, best) = std::tuple(loss, update, averaged);
    }
    return network.answer(best, 0, fold.size(), stop);
}

} // namespace icd
