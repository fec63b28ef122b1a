#pragma once

#include "core/base/matrix.h"

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace icd {

/// How a word learns about the words before it.
enum class WordMixer : std::uint8_t { Attention, AttentionWithPositions, Convolution };

/// What a model makes of the start of a sentence, of t words.
struct SentenceReading {
    Matrix vectors;               ///< [t, width], with any positions added.
    Eigen::RowVectorXf attention; ///< [t], from the last word. Empty for a convolution.
    Eigen::RowVectorXf next;      ///< The probability of each word of the vocabulary.
};

/// A one-layer language model for sentences such as "Jack gave water to Jill who thanked Jack".
class ToyLanguageModel {
public:
    static constexpr int window = 3; ///< The words that the convolution sees at once.

    /// A word's token is its place in this list.
    static std::span<const std::string_view> vocabulary();
    /// The tokens of "<giver> gave <thing> to <taker> who thanked". The first two people are Jack and Jill.
    static std::vector<int> opening(int giver, int taker, int thing = 0);

    ToyLanguageModel(WordMixer mixer, std::uint64_t seed);

    /// Steps of Adam, each on the last word of every sentence.
    void train(int steps);
    /// The mean of −log p of the sentences' last words, in nats.
    double lastWordLoss() const;
    SentenceReading read(const std::vector<int>& tokens) const;

private:
    struct Parts;
    std::shared_ptr<Parts> m_parts;
};

} // namespace icd
