// TabNet (Arik and Pfister, 2021): each decision step chooses a few columns with a sparse mask, and adds its verdict.

#include "core/learners/neural/training.h"

namespace icd {
namespace {

constexpr int decisionSteps = 3;
constexpr std::int64_t stepWidth = 16; // Of a step's decision, and of what it passes to the next mask.
constexpr double relaxation = 1.3;     // At 1, a column that one step uses fully is closed to the later ones.
constexpr double sparsityWeight = 1e-3;

at::Tensor sparsemaxOf(const at::Tensor& scores)
{
    const at::Tensor sorted = std::get<0>(scores.detach().sort(-1, true));
    const at::Tensor floors = (sorted.cumsum(-1) - 1) / at::arange(1, scores.size(-1) + 1);
    const at::Tensor isKept = scores.detach() > floors.amax(-1, true);
    // The floor again, from the kept scores alone, so that its gradient needs no sorting.
    return (scores - ((scores * isKept).sum(-1, true) - 1) / isKept.sum(-1, true).clamp_min(1)) * isKept;
}

struct BatchNorm {
    BatchNorm(Weights& weights, std::int64_t width)
        : gain(weights.learned(at::ones(width))), bias(weights.learned(at::zeros(width))),
          mean(weights.running(at::zeros(width))), variance(weights.running(at::ones(width)))
    {
    }

    at::Tensor operator()(const at::Tensor& input, bool isTraining) const
    {
        return at::batch_norm(input, gain, bias, mean, variance, isTraining, 0.1, 1e-5, false);
    }

    at::Tensor gain, bias, mean, variance;
};

/// Four gated layers. The first two have the same matrices in every step.
struct FeatureTransformer {
    FeatureTransformer(Weights& weights, Tensors shared) : matrices(std::move(shared))
    {
        for (int own = 0; own < 2; ++own)
            matrices.push_back(weights.drawn({4 * stepWidth, 2 * stepWidth}, 2 * stepWidth));
        for (std::size_t layer = 0; layer < matrices.size(); ++layer)
            norms.emplace_back(weights, 4 * stepWidth);
    }

    /// [b, F] to [b, 2 stepWidth]
    at::Tensor operator()(at::Tensor values, bool isTraining) const
    {
        for (std::size_t layer = 0; layer < matrices.size(); ++layer) {
            const at::Tensor gated = at::glu(norms[layer](at::linear(values, matrices[layer]), isTraining));
            values = layer == 0 ? gated : (values + gated) * std::sqrt(0.5);
        }
        return values;
    }

    Tensors matrices;
    std::vector<BatchNorm> norms;
};

class TabNet {
public:
    TabNet(Weights& weights, std::int64_t columns, std::int64_t classes)
        : m_inputNorm(weights, columns), m_head(weights.linear(stepWidth, classes))
    {
        const Tensors shared{weights.drawn({4 * stepWidth, columns}, columns),
                             weights.drawn({4 * stepWidth, 2 * stepWidth}, 2 * stepWidth)};
        m_transformers.emplace_back(weights, shared);
        for (int step = 0; step < decisionSteps; ++step) {
            m_transformers.emplace_back(weights, shared);
            m_maskMatrices.push_back(weights.drawn({columns, stepWidth}, stepWidth));
            m_maskNorms.emplace_back(weights, columns);
        }
    }

    /// The logits [b, C], and the masks' mean entropy.
    std::pair<at::Tensor, at::Tensor> operator()(const at::Tensor& rows, bool isTraining) const
    {
        const at::Tensor cells = m_inputNorm(rows, isTraining);
        at::Tensor passed = m_transformers[0](cells, isTraining).narrow(1, stepWidth, stepWidth);
        at::Tensor unused = at::ones_like(cells);
        at::Tensor decision = at::zeros_like(passed);
        at::Tensor entropy = at::zeros({});
        for (int step = 0; step < decisionSteps; ++step) {
            const at::Tensor mask =
                sparsemaxOf(unused * m_maskNorms[step](at::linear(passed, m_maskMatrices[step]), isTraining));
            unused = unused * (relaxation - mask);
            entropy = entropy - (mask * (mask.clamp_min(0) + 1e-15).log()).sum(1).mean() / decisionSteps;
            const Tensors halves = m_transformers[step + 1](mask * cells, isTraining).chunk(2, 1);
            decision = decision + halves[0].relu();
            passed = halves[1];
        }
        return {m_head(decision), entropy};
    }

private:
    BatchNorm m_inputNorm;
    Linear m_head;
    std::vector<FeatureTransformer> m_transformers;
    Tensors m_maskMatrices;
    std::vector<BatchNorm> m_maskNorms;
};

} // namespace

Matrix sparsemax(const Matrix& scores)
{
    return toMatrix(sparsemaxOf(toTensor(scores, at::kFloat)));
}

Predict fitTabNet(const NeuralProblem& problem)
{
    Weights weights(problem.seed);
    const TabNet network(weights, problem.training.columns(), problem.training.labels.classCount());
    const auto loss = [&](const at::Tensor& rows, const at::Tensor& labels) {
        const auto [logits, entropy] = network(rows, true);
        return at::cross_entropy_loss(logits, labels) + sparsityWeight * entropy;
    };
    return train({loss, [network](const at::Tensor& rows) { return network(rows, false).first; }, 0.02}, weights,
                 problem);
}

} // namespace icd
