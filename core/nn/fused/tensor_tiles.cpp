#include "core/nn/fused/tensor_tiles.h"

namespace icd::fused {

Tile forward(const Linear& layer, Block input, const Tile& start)
{
    // A product with a row of ones spreads the bias with the widest vectors.
    const Tile ones(1, input.width);
    ones.cells().setOnes();
    Tile output(layer.bias.numel(), input.width);
    primitives().multiply(output, {layer.bias.const_data_ptr<float>(), layer.bias.stride(0), 0}, ones, start.data());
    addProduct(output, asFactor(layer.weight), input);
    return output;
}

Tile backward(const at::Tensor& weight, Block gradient)
{
    Tile result(weight.size(1), gradient.width);
    setProduct(result, transposed(asFactor(weight)), gradient);
    return result;
}

} // namespace icd::fused
