#include "core/nn/architectures/kernel/design.h"

#include "core/base/error.h"

#include <ATen/CPUGeneratorImpl.h>

namespace icd {

KernelDesign KernelDesign::of(const Checkpoint& checkpoint)
{
    KernelDesign design;
    design.width = checkpoint.extent("embed.weight", 0);
    design.layers = checkpoint.setting<std::int64_t>("layers", 0);
    design.heads = checkpoint.setting<std::int64_t>("heads", 0);
    design.bins = checkpoint.setting<std::int64_t>("bins", 0);
    for (const std::int64_t size : {design.layers, design.heads, design.bins - 1}) {
        if (size < 1 || size > 64)
            throw BadContents("its config has no usable numbers of layers, heads and bins");
    }
    design.valueWidth = checkpoint.extent("layers.0.value.weight", 0) / design.heads;

    return design;
}

Checkpoint freshKernel(std::uint64_t seed)
{
    const KernelDesign design;
    Checkpoint kernel;
    kernel.config = {{"layers", design.layers}, {"heads", design.heads}, {"bins", design.bins}};
    const at::Generator generator = at::detail::createCPUGenerator(seed);
    const auto uniform = [&](at::IntArrayRef shape, std::int64_t fanIn) {
        return (at::rand(shape, generator) * 2 - 1) / std::sqrt(fanIn);
    };
    // A quiet layer starts near zero, so that what it steers starts at a sensible default.
    const auto addLinear = [&](const std::string& name, std::int64_t inputs, std::int64_t outputs, bool quiet = false) {
        kernel.tensors[name + ".weight"] = uniform({outputs, inputs}, inputs) * (quiet ? 0.1 : 1);
        kernel.tensors[name + ".bias"] = uniform({outputs}, inputs) * (quiet ? 0 : 1);
    };
    const auto addMlp = [&](const std::string& name, std::int64_t inputs, std::int64_t hidden, std::int64_t outputs,
                            bool quiet) {
        addLinear(name + ".0", inputs, hidden);
        addLinear(name + ".2", hidden, outputs, quiet);
    };

    const std::int64_t width = design.width;
    addMlp("column", KernelDesign::columnFacts, width, width, false);
    addLinear("first_guess", width, 1);
    addMlp("second_look", width + 2, width, width, true);
    addMlp("column_head", 3 * width, width, design.allHeads() + design.gates(), true);
    addMlp("table_head", 2 * width, width, 3 * design.allHeads() + width, true);
    addLinear("embed", KernelDesign::rowFacts, width);
    addMlp("decoder", width, 2 * width, 1, false);

    addMlp("gap", KernelDesign::gapFacts, KernelDesign::gapWidth, 1, true);
    addLinear("gap_column", width, KernelDesign::gapWidth);
    for (int layer = 0; layer < design.layers; ++layer) {
        const std::string prefix = kernelLayerPrefix(layer);
        addLinear(prefix + "value", width, design.heads * design.valueWidth);
        addLinear(prefix + "mix", design.attendedWidth(), width);
        addLinear(prefix + "up", width, 2 * width);
        addLinear(prefix + "down", 2 * width, width);
        kernel.tensors[prefix + "across_classes.weight"] = uniform({2 * width, width}, width);

        kernel.tensors[prefix + "additive.weight"] = uniform({KernelDesign::additiveWidth, width}, width);
        kernel.tensors[prefix + "refocus.weight"] = at::zeros({design.heads, KernelDesign::additiveWidth});
    }
    // Within each layer, the heads start from broad to sharp, after the one that weighs all columns alike.
    const at::Tensor sharpness = at::cat({at::full({1}, 2.0), at::linspace(0, 3, design.heads - 1)});
    kernel.tensors["sharpness"] = sharpness.repeat(design.layers);
    kernel.tensors["relevance_sharpness"] = at::ones({2});
    return kernel;
}

} // namespace icd
