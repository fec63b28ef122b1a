#include "core/desktop/lessons/models/toy_language.h"

#include "core/learners/neural/weights.h"
#include "core/nn/tensors/positions.h"

namespace icd {
namespace {

constexpr std::array<std::string_view, 11> toyWords{"Jack", "Jill", "Mum", "Dad", "water",  "bread",
                                                    "tea",  "gave", "to",  "who", "thanked"};
constexpr int toyPeople = 4;
constexpr int toyThings = 3;
constexpr std::int64_t wordWidth = 16;

/// [sentences, words]
at::Tensor everySentence()
{
    Tensors sentences;
    for (int giver = 0; giver < toyPeople; ++giver) {
        for (int taker = 0; taker < toyPeople; ++taker) {
            for (int thing = 0; thing < toyThings && taker != giver; ++thing) {
                std::vector<int> tokens = ToyLanguageModel::opening(giver, taker, thing);
                tokens.push_back(giver);
                sentences.push_back(toIndexTensor(tokens, at::kCPU));
            }
        }
    }
    return at::stack(sentences);
}

} // namespace

struct ToyLanguageModel::Parts {
    struct Pass {
        at::Tensor vectors;   ///< [b, t, width]
        at::Tensor attention; ///< [b, 1, t], from the last word.
        at::Tensor logits;    ///< [b, words], for the word after it.
    };

    Parts(WordMixer kind, std::uint64_t seed)
        : mixer(kind), weights(seed), embedding(weights.drawn({std::ssize(toyWords), wordWidth}, 1)),
          mix(kind == WordMixer::Convolution ? weights.linear(window * wordWidth, wordWidth)
                                             : weights.linear(wordWidth, 3 * wordWidth)),
          head(weights, {wordWidth, 4 * wordWidth, std::ssize(toyWords)})
    {
    }

    Pass operator()(const at::Tensor& tokens) const
    {
        const std::int64_t length = tokens.size(1);
        Pass pass{at::embedding(embedding, tokens), {}, {}};
        if (mixer == WordMixer::AttentionWithPositions)
            pass.vectors = pass.vectors + sinusoidalPositions(length, wordWidth);
        at::Tensor mixed;
        if (mixer == WordMixer::Convolution) {
            const at::Tensor windows = at::pad(pass.vectors, {0, 0, window - 1, 0}).unfold(1, window, 1).flatten(2);
            mixed = mix(windows).relu().mean(1);
        } else {
            const Tensors parts = mix(pass.vectors).chunk(3, -1); // Queries, keys and values.
            // Dividing by the width, not its root, keeps attention soft until it has found the words that matter.
            pass.attention = (parts[0].slice(1, -1).matmul(parts[1].mT()) / wordWidth).softmax(-1);
            mixed = pass.attention.matmul(parts[2]).squeeze(1);
        }
        pass.logits = head(mixed);
        return pass;
    }

    at::Tensor loss() const
    {
        return at::cross_entropy_loss((*this)(sentences.slice(1, 0, -1)).logits, sentences.select(1, -1));
    }

    WordMixer mixer;
    Weights weights;
    at::Tensor embedding;
    Linear mix;
    ReluStack head;
    at::Tensor sentences = everySentence();
};

std::span<const std::string_view> ToyLanguageModel::vocabulary()
{
    return toyWords;
}

std::vector<int> ToyLanguageModel::opening(int giver, int taker, int thing)
{
    constexpr int gave = toyPeople + toyThings;
    return {giver, gave, toyPeople + thing, gave + 1, taker, gave + 2, gave + 3};
}

ToyLanguageModel::ToyLanguageModel(WordMixer mixer, std::uint64_t seed) : m_parts(std::make_shared<Parts>(mixer, seed))
{
}

void ToyLanguageModel::train(int steps)
{
    for (int step = 0; step < steps; ++step)
        m_parts->weights.descend(m_parts->loss(), 0.005);
}

double ToyLanguageModel::lastWordLoss() const
{
    return m_parts->loss().item<double>();
}

SentenceReading ToyLanguageModel::read(const std::vector<int>& tokens) const
{
    const Parts::Pass pass = (*m_parts)(toIndexTensor(tokens, at::kCPU).unsqueeze(0));
    return {toMatrix(pass.vectors[0]), pass.attention.defined() ? toMatrix(pass.attention[0]) : Matrix(1, 0),
            toMatrix(pass.logits.softmax(-1))};
}

} // namespace icd
