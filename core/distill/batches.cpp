#include "core/distill/batches.h"

#include "core/base/random.h"

namespace icd {
namespace {

constexpr int candidatesPerRow = 16;
constexpr double unseenDifficulty = 0.5;
constexpr double leastSamplingWeight = 0.05; // An easy row must come up now and then, in case it has become hard.

} // namespace

Batches::Batches(const LabelledRows& training, const std::vector<ColumnCurve>& curves, const DistillSettings& settings,
                 const at::TensorOptions& options)
    : Batches(training.features, targetOf(training).labelsOf(training.labels).to(options.device()),
              training.labels.weights(), targetOf(training), curves, settings, options)
{
}

Batches::Batches(const Matrix& rows, const at::Tensor& labels, std::vector<float> weights, const Target& target,
                 const std::vector<ColumnCurve>& curves, const DistillSettings& settings,
                 const at::TensorOptions& options)
    : m_training{curves.empty() ? toTensor(rows, options) : toTensor(alongCurves(rows, curves), options),
                 labels,
                 {},
                 &target},
      m_size(settings.batch * updatesPerStep(settings, static_cast<int>(rows.cols()))), m_seed(settings.seed),
      m_forVote(settings.forVote)
{
    if (!weights.empty()) {
        weights.resize(rows.rows(), 1);
        m_training.weights = upload(at::tensor(weights), options);
    }
    if (settings.isBest() && rows.rows() > m_size)
        m_difficulty = at::full({rows.rows()}, unseenDifficulty, options);
}

Batch Batches::draw(int step) const
{
    const auto available = static_cast<int>(m_training.labels.size(0));
    if (available <= m_size)
        return {m_training};
    Random random(m_seed, Stream::Batch, step);
    const auto anyRows = [&](int count) {
        std::vector<int> rows(count);
        for (int& row : rows)
            row = random.below(available);
        return toIndexTensor(rows, m_training.labels.device());
    };
    if (!m_difficulty.defined())
        return of(anyRows(m_size), {});

    // Stratified sampling: the candidates' sampling weights lie end to end, and one row is taken at a random place in
    // each of m_size equal stretches.
    const int count = std::min(available, candidatesPerRow * m_size);
    const at::Tensor candidates =
        count < available ? anyRows(count) : at::arange(count, m_training.labels.options().dtype(at::kLong));
    at::Tensor samplingWeights = m_difficulty.index_select(0, candidates) + leastSamplingWeight;
    if (m_training.weights.defined())
        samplingWeights *= m_training.weights.index_select(0, candidates);
    std::vector<float> places(m_size);
    for (int stretch = 0; stretch < m_size; ++stretch)
        places[stretch] = static_cast<float>((stretch + random.uniform()) / m_size);
    const at::Tensor ends = samplingWeights.cumsum(0);
    const at::Tensor taken =
        at::searchsorted(ends, upload(at::tensor(places), samplingWeights.options()) * ends[-1]).clamp_max(count - 1);
    return of(candidates.index_select(0, taken), ends[-1] / count / samplingWeights.index_select(0, taken));
}

void Batches::noteLosses(const Batch& batch, const at::Tensor& rowLosses)
{
    if (!m_difficulty.defined())
        return;
    // vote comes so near its teacher that a loss is a squared error, whatever the task.
    const at::Tensor difficulties =
        m_forVote ? rowLosses.abs().sqrt_().clamp_max_(1) : m_training.target->difficulties(rowLosses);
    // Of a row that was drawn twice, scatter keeps the last, whatever the threads.
    m_difficulty.scatter_(0, batch.rows, difficulties.nan_to_num(unseenDifficulty));
}

Matrix Batches::difficulty() const
{
    return m_difficulty.defined() ? toMatrix(m_difficulty.unsqueeze(0)) : Matrix();
}

void Batches::setDifficulty(const Matrix& difficulty)
{
    if (m_difficulty.defined() && difficulty.size() == m_difficulty.numel())
        m_difficulty = toTensor(difficulty, m_difficulty.options()).squeeze(0);
}

Batch Batches::of(const at::Tensor& rows, const at::Tensor& weights) const
{
    QueryBatch batch{m_training.features.index_select(0, rows), m_training.labels.index_select(0, rows), weights,
                     m_training.target};
    if (m_training.weights.defined())
        batch.weights = weights.defined() ? weights * m_training.weights.index_select(0, rows)
                                          : m_training.weights.index_select(0, rows);
    return {batch, rows};
}

} // namespace icd
