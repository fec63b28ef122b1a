#include "core/nn/fused/class_mixer.h"

#include "core/nn/fused/bridge.h"
#include "core/nn/fused/tensor_tiles.h"

#include <ATen/Parallel.h>

namespace icd {
namespace {

constexpr float rmsEpsilon = std::numeric_limits<float>::epsilon();

Tensors weightsOf(const ClassMixer& mixer)
{
    return {mixer.mix.weight,    mixer.mix.bias,    mixer.up.weight, mixer.up.bias,
            mixer.acrossClasses, mixer.down.weight, mixer.down.bias};
}

/// `tokens` [B × C, E, rows] themselves, and each brought to length 1. Autograd's own backward pass would take three
/// times as many operators.
Tensors withDirections(const at::Tensor& tokens)
{
    const at::Tensor cells = tokens.requires_grad() ? tokens.detach() : tokens;
    const at::Tensor least =
        at::scalar_tensor(std::sqrt(rmsEpsilon * static_cast<double>(cells.size(1))), cells.scalar_type());
    const at::Tensor lengths = at::linalg_vector_norm(cells, 2, 1, true).hypot(least);
    const at::Tensor directions = cells / lengths;
    return fused::withBackward(Tensors{cells, directions}, {tokens}, [=](const Tensors& gradients) {
        const at::Tensor along = (gradients[1] * directions).sum(1, true);
        return Tensors{gradients[0].addcdiv(gradients[1].addcmul(directions, along, -1), lengths)};
    });
}

} // namespace

namespace fused {
namespace {

/// Sums the gradients of one linear layer's weights over tiles. With frozen weights it does nothing.
class WeightGradient {
public:
    WeightGradient(const at::Tensor& weight, bool wanted)
        : m_inputs(weight.size(1)), m_weight(wanted ? Tile::zeros(weight.size(0), m_inputs) : Tile()),
          m_bias(Eigen::VectorXf::Zero(m_weight.rows()))
    {
    }

    void add(const Tile& input, const Tile& outputGradient)
    {
        if (m_weight.rows() == 0)
            return;
        addProduct(m_weight, asFactor(outputGradient), Tile::of(input.cells().transpose()));
        m_bias += outputGradient.cells().rowwise().sum().matrix();
    }

    at::Tensor weight() const { return toTensor(m_weight.matrix(m_inputs), at::kFloat); }
    at::Tensor bias() const { return toTensor(m_bias, at::kFloat).flatten(); }

private:
    std::int64_t m_inputs;
    Tile m_weight;
    Eigen::VectorXf m_bias;
};

/// Stores nothing between the passes: computing a tile again costs less than fetching its activations from memory.
class Mixing {
public:
    Mixing(ClassMixer mixer, const at::Tensor& tokens, const at::Tensor& attended, int classes)
        : m_mixer(std::move(mixer)), m_tokens(tokens.contiguous()), m_attended(attended.contiguous()),
          m_classes(classes), m_tilesPerTable(countTiles(tokens.size(2))),
          m_tiles(static_cast<int>(tokens.size(0)) / classes * m_tilesPerTable)
    {
    }

    at::Tensor output() const
    {
        const at::Tensor result = at::empty(m_tokens.sizes(), at::kFloat);
        inParallel(m_tiles, [&](int tile) {
            const Mixed mixed = mix(tile);
            for (int label = 0; label < m_classes; ++label) {
                forward(m_mixer.down, hiddenOf(mixed, label, {}), mixed.classes[label].tokens)
                    .copyTo(partOf(result, tile, label));
            }
        });
        return result;
    }

    /// For the tokens, what they attended to, and then `weightsOf`.
    Tensors backward(const at::Tensor& gradient) const
    {
        const bool training = m_mixer.mix.weight.requires_grad();
        const int shares = std::min(m_tiles, at::get_num_threads());
        Tensors results{at::empty(m_tokens.sizes(), at::kFloat), at::empty(m_attended.sizes(), at::kFloat)};
        std::vector<Sums> sums;
        sums.reserve(shares);
        for (int share = 0; share < shares; ++share)
            sums.push_back({{m_mixer.mix.weight, training},
                            {m_mixer.up.weight, training},
                            {m_mixer.acrossClasses, training},
                            {m_mixer.down.weight, training}});
        inParallel(shares, [&](int index) {
            const Share tiles(m_tiles, shares, index);
            for (int tile = tiles.begin; tile < tiles.end; ++tile) {
                Interruption::check();
                backwardOf(tile, gradient, results, sums[index]);
            }
        });
        results.resize(results.size() + weightsOf(m_mixer).size());
        for (int share = 0; training && share < shares; ++share) {
            const auto& [mix, up, across, down] = sums[share];
            auto total = results.begin() + 2;
            for (const at::Tensor& part :
                 {mix.weight(), mix.bias(), up.weight(), up.bias(), across.weight(), down.weight(), down.bias()}) {
                *total = total->defined() ? *total + part : part;
                ++total;
            }
        }
        return results;
    }

private:
    struct MixedClass {
        Tile attended;
        Tile tokens; ///< With what they attended to.
        Tile normalised;
        Tile gains;
    };

    struct Mixed {
        std::vector<MixedClass> classes;
        Tile mean;   ///< Of the normalised tokens.
        Tile shared; ///< The part of the hidden layer's input that all classes have.
    };

    struct Sums {
        WeightGradient mix, up, across, down;
    };

    RowSpan spanOf(int tile) const { return spanOfTile(tile % m_tilesPerTable, m_tokens.size(2)); }

    Eigen::Ref<Matrix> partOf(const at::Tensor& tensor, int tile, int label) const
    {
        const RowSpan span = spanOf(tile);
        return planeOf(tensor, tile / m_tilesPerTable * m_classes + label).middleCols(span.first, span.count);
    }

    Mixed mix(int tile) const
    {
        const int count = spanOf(tile).count;
        Mixed mixed{std::vector<MixedClass>(m_classes), Tile::zeros(m_tokens.size(1), count), {}};
        for (int label = 0; label < m_classes; ++label) {
            MixedClass& own = mixed.classes[label];
            own.attended = Tile::copyOf(partOf(m_attended, tile, label));
            own.tokens = forward(m_mixer.mix, own.attended, Tile::copyOf(partOf(m_tokens, tile, label)));
            own.normalised = Tile(own.tokens.rows(), count);
            own.gains = Tile(1, count);
            primitives().normalise(own.normalised, own.tokens, own.gains.data(), false, rmsEpsilon);
            mixed.mean.cells() += own.normalised.cells() * (1.0F / m_classes);
        }
        mixed.shared = forward({m_mixer.acrossClasses, m_mixer.up.bias}, mixed.mean);
        return mixed;
    }

    Tile hiddenOf(const Mixed& mixed, int label, Block slopes) const
    {
        Tile hidden(mixed.shared.rows(), mixed.shared.width());
        primitives().multiply(hidden, asFactor(m_mixer.up.weight), mixed.classes[label].normalised,
                              mixed.shared.data());
        primitives().gelu(hidden, slopes);
        return hidden;
    }

    void backwardOf(int tile, const at::Tensor& gradient, const Tensors& results, Sums& sums) const
    {
        const int count = spanOf(tile).count;
        const Mixed mixed = mix(tile);
        const Tile ofShared = Tile::zeros(mixed.shared.rows(), count);
        const Tile slopes(mixed.shared.rows(), count);
        std::vector<Tile> ofOutput;
        std::vector<Tile> ofNormalised;
        for (int label = 0; label < m_classes; ++label) {
            const Tile& incoming = ofOutput.emplace_back(Tile::copyOf(partOf(gradient, tile, label)));
            sums.down.add(hiddenOf(mixed, label, slopes), incoming);
            const Tile ofHidden = fused::backward(m_mixer.down.weight, incoming);
            ofHidden.cells() *= slopes.cells();
            sums.up.add(mixed.classes[label].normalised, ofHidden);
            ofShared.cells() += ofHidden.cells();
            ofNormalised.push_back(fused::backward(m_mixer.up.weight, ofHidden));
        }
        sums.across.add(mixed.mean, ofShared);
        const Tile ofMean = fused::backward(m_mixer.acrossClasses, ofShared);
        for (int label = 0; label < m_classes; ++label) {
            const MixedClass& own = mixed.classes[label];
            const Tile& ofTokens = ofNormalised[label];
            ofTokens.cells() += ofMean.cells() * (1.0F / m_classes);
            primitives().normaliseBackward(ofTokens, own.normalised, own.gains.data(), false);
            ofTokens.cells() += ofOutput[label].cells();
            sums.mix.add(own.attended, ofTokens);
            ofTokens.copyTo(partOf(results[0], tile, label));
            fused::backward(m_mixer.mix.weight, ofTokens).copyTo(partOf(results[1], tile, label));
        }
    }

    ClassMixer m_mixer;
    at::Tensor m_tokens;
    at::Tensor m_attended;
    int m_classes;
    int m_tilesPerTable;
    int m_tiles;
};

} // namespace
} // namespace fused

ClassMixer::ClassMixer(Linear ofMix, Linear ofUp, at::Tensor ofAcross, Linear ofDown)
    : mix(std::move(ofMix)), up(std::move(ofUp)), acrossClasses(std::move(ofAcross)), down(std::move(ofDown)),
      upAndAcross(at::cat({up.weight, acrossClasses}, 1) * std::sqrt(acrossClasses.size(1)))
{
}

at::Tensor ClassMixer::operator()(const at::Tensor& tokens, const at::Tensor& attended, int classes) const
{
    if (fused::handles(tokens)) {
        const fused::Mixing mixing(*this, tokens, attended, classes);
        Tensors inputs = weightsOf(*this);
        inputs.insert(inputs.begin(), {tokens, attended});
        return fused::withBackward(mixing.output(), inputs,
                                   [mixing](const at::Tensor& gradient) { return mixing.backward(gradient); });
    }
    const auto each = [](const at::Tensor& weight, const at::Tensor& input) {
        return weight.expand({input.size(0), -1, -1});
    };
    const auto plus = [&](const at::Tensor& start, const Linear& layer, const at::Tensor& input) {
        return (start + layer.bias.unsqueeze(1)).baddbmm_(each(layer.weight, input), input);
    };
    const Tensors mixed = withDirections(plus(tokens, mix, attended));
    const at::Tensor own = mixed[1].unflatten(0, {-1, classes});
    const at::Tensor both = at::cat({own, own.mean(1, true).expand(own.sizes())}, 2).flatten(0, 1);
    return plus(mixed[0], down, at::gelu(up.bias.unsqueeze(1).baddbmm(each(upAndAcross, both), both)));
}

} // namespace icd
