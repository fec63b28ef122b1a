#include "core/base/random.h"
#include "core/desktop/lessons/exhibit.h"
#include "core/desktop/lessons/models/inspection.h"
#include "core/desktop/lessons/models/toy_language.h"

namespace icd {
namespace {

constexpr int languageSlides = 41;
constexpr int stepsPerLanguageSlide = 5;
constexpr int shuffles = 12;
constexpr std::array<const char*, 3> mixerNames{"attention alone", "attention with positions", "convolution"};

/// Jack gives in sentence 0, and Jill in sentence 1.
std::vector<int> sentenceOf(int giver)
{
    return ToyLanguageModel::opening(giver, 1 - giver);
}

std::string wordOf(int token)
{
    return std::string(ToyLanguageModel::vocabulary()[token]);
}

std::string trainingMoment(int index)
{
    return fmt::format("step {} of {}", index * stepsPerLanguageSlide, (languageSlides - 1) * stepsPerLanguageSlide);
}

/// From top to bottom: the words, their tokens, their vectors, and what mixes them.
Sketch sentenceDiagram(const std::vector<int>& tokens, const SentenceReading& reading)
{
    const bool attends = reading.attention.size() > 0;
    const auto words = static_cast<int>(tokens.size());
    const float stride = 0.88F / static_cast<float>(words);
    const auto across = [&](int word) { return 0.12F + stride * (static_cast<float>(word) + 0.5F); };
    const Eigen::Vector2f mixer(0.56F, 0.07F);
    Sketch sketch{.boxes = {{{0, 0.11F, 0.89F, 0.99F}, "words"},
                            {{0, 0.11F, 0.79F, 0.88F}, "tokens"},
                            {{0, 0.11F, 0.5F, 0.62F}, "vectors"},
                            {Sketch::around(mixer, 0.6F, 0.12F),
                             attends ? "a sum, weighted by the last word's attention" : "the mean over all windows",
                             {Ink::Accent, 0.2F},
                             true}}};
    const float cell = 0.42F / static_cast<float>(reading.vectors.cols());
    for (int word = 0; word < words; ++word) {
        const float x = across(word);
        sketch.boxes.push_back(
            {Sketch::around({x, 0.94F}, 0.92F * stride, 0.1F), wordOf(tokens[word]), {Ink::Faint, 0.15F}, true});
        sketch.boxes.push_back({Sketch::around({x, 0.835F}, stride, 0.09F), fmt::to_string(tokens[word])});
        for (int entry = 0; entry < reading.vectors.cols(); ++entry) {
            const float value = reading.vectors(word, entry);
            sketch.boxes.push_back(
                {Sketch::around({x, 0.77F - cell * (static_cast<float>(entry) + 0.5F)}, 0.4F * stride, cell),
                 {},
                 Ink::ofClass(value > 0 ? 1 : 0, std::min(1.0F, std::abs(value) / 2))});
        }
        if (attends) {
            sketch.lines.push_back({{x, 0.27F}, mixer, {Ink::Accent, 0.8F}, 0.5F + 12 * reading.attention[word]});
            sketch.boxes.push_back(
                {Sketch::around({x, 0.305F}, stride, 0.08F), decimalText(100 * reading.attention[word], 0) + "%"});
            continue;
        }
        for (int seen = std::max(0, word + 1 - ToyLanguageModel::window); seen <= word; ++seen)
            sketch.lines.push_back({{across(seen), 0.34F}, {x, 0.23F}, {Ink::Faint}});
        sketch.lines.push_back({{x, 0.23F}, mixer, {Ink::Accent, 0.8F}, 2});
        sketch.dots.push_back({{x, 0.23F}, {}, 4});
    }
    return sketch;
}

Reel followSentence(Material& material, const Choices& choices)
{
    const auto slide = [model = ToyLanguageModel(static_cast<WordMixer>(choices.options[0]), material.seed()),
                        giver = choices.options[1]](int index) mutable {
        model.train(index > 0 ? stepsPerLanguageSlide : 0);
        const SentenceReading reading = model.read(sentenceOf(giver));
        Chart chart{"the next word", "probability", {{{}, {Ink::Accent}, Series::Style::Bars}}, {}, std::pair(0, 1)};
        for (int token = 0; token < reading.next.size(); ++token) {
            chart.categories.push_back(wordOf(token));
            chart.series[0].add(token, reading.next[token]);
        }
        return Slide{trainingMoment(index),
                     fmt::format("The right word is {}. The model gives it {}%, and {} {}%.", wordOf(giver),
                                 decimalText(100 * reading.next[giver], 0), wordOf(1 - giver),
                                 decimalText(100 * reading.next[1 - giver], 0)),
                     {},
                     sentenceDiagram(sentenceOf(giver), reading),
                     {chart}};
    };
    return {languageSlides, 8, slide};
}

Reel compareMixers(Material& material, const Choices& /*choices*/)
{
    std::vector<ToyLanguageModel> models;
    Chart losses{"steps of training", "loss on the last word"};
    losses.xRange = {0, (languageSlides - 1) * stepsPerLanguageSlide};
    for (const Ink::Role role : {Ink::Faint, Ink::Accent, Ink::Plain}) {
        losses.series.push_back({mixerNames.at(models.size()), {role}});
        models.emplace_back(static_cast<WordMixer>(models.size()), material.seed());
    }
    const auto slide = [models, losses](int index) mutable {
        Chart answers{"",
                      "p(Jack comes next)",
                      {},
                      {},
                      std::pair(0, 1),
                      {"Jack gave water to Jill who thanked …", "Jill gave water to Jack who thanked …"}};
        std::string finding = "Swapping the names changes that probability by";
        for (int mixer = 0; mixer < std::ssize(models); ++mixer) {
            models[mixer].train(index > 0 ? stepsPerLanguageSlide : 0);
            losses.series[mixer].add(index * stepsPerLanguageSlide, models[mixer].lastWordLoss());
            Series& bars =
                answers.series.emplace_back(Series{{}, losses.series[mixer].ink, Series::Style::Bars, {}, {}, 0.22});
            for (const int giver : {0, 1})
                bars.add(giver + 0.25 * (mixer - 1), models[mixer].read(sentenceOf(giver)).next[0]);
            finding += fmt::format("{}{} for {}", mixer == 0 ? " " : ", ", decimalText(std::abs(bars.y[0] - bars.y[1])),
                                   mixerNames.at(mixer));
        }
        return Slide{trainingMoment(index), finding + ".", {}, {}, {answers, losses}};
    };
    return {languageSlides, 8, slide};
}

template <bool WithPositions>
Reel shuffleRows(Material& material, const Choices& choices)
{
    const double strength = WithPositions ? choices.options[0] + 1 : 0;
    const auto slide = [&material, strength, first = std::array<Matrix, 2>()](int shuffle) mutable {
        std::vector<int> order = indices(Material::points);
        if (shuffle > 0)
            Random(material.seed(), Stream::Sample, shuffle).shuffle(order);
        const Context context = material.distilled().select(order);
        Slide made{fmt::format("shuffle {} of {}", shuffle, shuffles),
                   "No test row's probabilities have moved by more than"};
        for (int side = 0; side < (WithPositions ? 2 : 1); ++side) {
            const Predict predict = side == 0 ? predictionOf(material.mini().prepare(context))
                                              : withRowPositions(material.mini(), context, strength);
            const Matrix answers = predict(material.test().features, {}).probabilities();
            if (shuffle == 0)
                first.at(side) = answers;
            made.stages.push_back(material.stageOf(side == 0 ? "No positions" : "With positions", predict, context));
            made.stages.back().numbersPoints = true;
            made.finding +=
                fmt::format("{}{}.", side == 0 ? " " : " With positions, they have moved by up to ",
                            decimalText((answers - first.at(side)).cwiseAbs().maxCoeff(), side == 0 ? 6 : 2));
        }
        if (shuffle == 0)
            made.finding = "The rows are in their first order.";
        return made;
    };
    return {shuffles + 1, 1, slide};
}

} // namespace

Exhibits orderExhibits()
{
    const Dial mixer{"Model", "How a word learns about the words before it.", {mixerNames.begin(), mixerNames.end()}};
    const Dial sentence{
        "Sentence", "The same words, in two orders.", {"Jack gave water to Jill", "Jill gave water to Jack"}};
    const Dial strength{"Strength", "A factor on the sines and cosines.", {"1", "2", "3", "4"}, 2, true};
    return {{"sentence", followSentence, {mixer, sentence}},
            {"three-mixers", compareMixers},
            {"shuffled-rows", shuffleRows<false>},
            {"rows-with-positions", shuffleRows<true>, {strength}}};
}

} // namespace icd
