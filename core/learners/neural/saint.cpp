// SAINT (Somepalli et al., 2021): a row's cells attend to each other, and then whole rows attend to other rows.

#include "core/learners/neural/training.h"

namespace icd {
namespace {

constexpr std::int64_t saintHeads = 4;
constexpr std::int64_t cellHidden = 16; // Of the small network that makes a number into a token.

/// Attention and then a perceptron, each with a norm before it and a path around it.
struct SaintBlock {
    SaintBlock(Weights& weights, std::int64_t width, std::int64_t inner)
        : project(weights.linear(width, 3 * inner)), mix(weights.linear(inner, width)),
          up(weights.linear(width, 2 * inner)), down(weights.linear(2 * inner, width))
    {
    }

    /// Tokens [b, t, width]. `allowed` is [t, t], or empty for all.
    at::Tensor operator()(const at::Tensor& tokens, const std::optional<at::Tensor>& allowed = {}) const
    {
        const auto normalised = [](const at::Tensor& input) { return at::layer_norm(input, input.size(-1)); };
        const Tensors parts =
            project(normalised(tokens)).unflatten(-1, {3, saintHeads, -1}).permute({2, 0, 3, 1, 4}).unbind();
        const at::Tensor attended = at::scaled_dot_product_attention(parts[0], parts[1], parts[2], allowed);
        const at::Tensor mixed = tokens + mix(attended.transpose(1, 2).flatten(2));
        return mixed + down(at::gelu(up(normalised(mixed))));
    }

    Linear project, mix, up, down;
};

class Saint {
public:
    Saint(Weights& weights, std::int64_t columns, std::int64_t classes)
        : m_width(columns < 30 ? 32 : 16), m_slopes(weights.drawn({columns, 1, cellHidden}, 1)),
          m_offsets(weights.drawn({columns, 1, cellHidden}, 1)),
          m_embeddings(weights.drawn({columns, cellHidden, m_width}, cellHidden)),
          m_columnTokens(weights.drawn({columns, 1, m_width}, 1)), m_classToken(weights.drawn({1, 1, m_width}, 1)),
          m_acrossColumns(weights, m_width, m_width), m_acrossRows(weights, (columns + 1) * m_width, 64),
          m_head(weights, {m_width, 64, classes})
    {
    }

    /// Rows [b, F] to logits [b, C].
    at::Tensor operator()(const at::Tensor& rows, const std::optional<at::Tensor>& allowed = {}) const
    {
        const at::Tensor hidden = (rows.t().unsqueeze(2) * m_slopes + m_offsets).relu(); // [F, b, cellHidden]
        const at::Tensor cells = at::baddbmm(m_columnTokens, hidden, m_embeddings).transpose(0, 1);
        const at::Tensor tokens = m_acrossColumns(at::cat({m_classToken.expand({rows.size(0), 1, -1}), cells}, 1));
        return m_head(m_acrossRows(tokens.flatten(1).unsqueeze(0), allowed).squeeze(0).narrow(1, 0, m_width));
    }

private:
    std::int64_t m_width;
    at::Tensor m_slopes, m_offsets, m_embeddings, m_columnTokens, m_classToken;
    SaintBlock m_acrossColumns, m_acrossRows;
    ReluStack m_head;
};

} // namespace

Predict fitSaint(const NeuralProblem& problem)
{
    Weights weights(problem.seed);
    const Saint network(weights, problem.training.columns(), problem.training.labels.classCount());
    const auto loss = [&](const at::Tensor& rows, const at::Tensor& labels) {
        return at::cross_entropy_loss(network(rows), labels);
    };
    // A query attends to itself and to a batch of training rows, and never to whatever else is asked with it.
    const at::Tensor company = toTensor(problem.training.head(neuralBatch - 1).features, at::kFloat);
    const auto logits = [network, company](const at::Tensor& rows) {
        const at::Tensor allowed = at::eye(company.size(0) + rows.size(0), at::kBool);
        allowed.narrow(1, 0, company.size(0)).fill_(true);
        return network(at::cat({company, rows}), allowed).narrow(0, company.size(0), rows.size(0));
    };
    return train({loss, logits}, weights, problem);
}

} // namespace icd
