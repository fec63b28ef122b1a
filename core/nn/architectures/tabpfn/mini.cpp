#include "core/nn/architectures/tabpfn/mini.h"

#include <ATen/CPUGeneratorImpl.h>

namespace icd {

Checkpoint freshMini(std::uint64_t seed)
{
    constexpr std::int64_t width = 128;
    constexpr std::int64_t hidden = 2 * width;
    constexpr std::int64_t layers = 4;
    constexpr std::int64_t heads = 4;
    constexpr std::int64_t inputs = 100;
    constexpr std::int64_t outputs = 10;

    Checkpoint mini;
    mini.config = {{"emsize", width},
                   {"nhead", heads},
                   {"nlayers", layers},
                   {"nhid_factor", hidden / width},
                   {"num_features", inputs},
                   {"max_num_classes", outputs},
                   {"dropout", 0.0},
                   {"efficient_eval_masking", true},
                   {"normalize_by_used_features", true},
                   {"normalize_with_sqrt", true},
                   {"normalize_to_ranking", false},
                   {"differentiable_hps_as_style", false}};

    const at::Generator generator = at::detail::createCPUGenerator(seed);
    const auto orthogonal = [&](std::int64_t columns) {
        return std::get<0>(at::linalg_qr(at::randn({width, columns}, generator))).contiguous();
    };
    const auto uniform = [&](at::IntArrayRef shape, std::int64_t fanIn) {
        return (at::rand(shape, generator) * 2 - 1) / std::sqrt(fanIn);
    };
    const auto addLinear = [&](const std::string& name, std::int64_t rows, std::int64_t columns, double gain) {
        mini.tensors[name + ".weight"] = gain * uniform({rows, columns}, columns);
        mini.tensors[name + ".bias"] = uniform({rows}, columns);
    };

    // An embedding that preserves distances, with a label small enough not to disturb it.
    mini.tensors["encoder.weight"] = orthogonal(inputs) * std::sqrt(width) * miniEncoderScale;
    mini.tensors["encoder.bias"] = at::randn({width}, generator);
    const at::Tensor labelDirection = 0.25 * at::randn({width}, generator);
    mini.tensors["y_encoder.weight"] = labelDirection.unsqueeze(1).clone();
    mini.tensors["y_encoder.bias"] = -1.5 * labelDirection;

    for (int layer = 0; layer < layers; ++layer) {
        const std::string prefix = layerPrefix(layer);
        // Equal queries and keys make attention a nearest-neighbour vote from the first step.
        const at::Tensor similarity = 1.2 * orthogonal(width);
        mini.tensors[prefix + "self_attn.in_proj_weight"] =
            at::cat({similarity, similarity, uniform({width, width}, width)});
        mini.tensors[prefix + "self_attn.in_proj_bias"] = uniform({3 * width}, width);
        addLinear(prefix + "self_attn.out_proj", width, width, 0.5);
        addLinear(prefix + "linear1", hidden, width, 1);
        addLinear(prefix + "linear2", width, hidden, 0.3);
        for (const std::string norm : {"norm1", "norm2"}) {
            mini.tensors[prefix + norm + ".weight"] = at::ones({width});
            mini.tensors[prefix + norm + ".bias"] = at::zeros({width});
        }
    }
    addLinear("decoder.0", hidden, width, 1);
    addLinear("decoder.2", outputs, hidden, 1);
    mini.tensors["criterion.weight"] = at::ones({outputs}); // Unused, but the official loader insists on it.
    return mini;
}

} // namespace icd
