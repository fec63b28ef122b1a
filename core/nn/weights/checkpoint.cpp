#include "core/nn/weights/checkpoint.h"

#include "core/base/error.h"

#include <caffe2/serialize/inline_container.h>
#include <torch/csrc/jit/serialization/pickler.h>

namespace icd {
namespace {

const at::Tensor& findTensor(const Checkpoint& checkpoint, const std::string& name)
{
    const auto found = checkpoint.tensors.find(name);
    if (found == checkpoint.tensors.end())
        throw BadContents("it has no tensor called " + name);
    return found->second;
}

} // namespace

std::int64_t Checkpoint::extent(const std::string& name, std::int64_t axis) const
{
    const at::Tensor& found = findTensor(*this, name);
    if (axis >= found.dim() || found.numel() == 0)
        throw BadContents(c10::str("its tensor ", name, " has the unexpected shape ", found.sizes()));
    return found.size(axis);
}

at::Tensor Checkpoint::tensor(const std::string& name, at::IntArrayRef shape) const
{
    const at::Tensor& found = findTensor(*this, name);
    if (found.sizes() != shape)
        throw BadContents(c10::str("its tensor ", name, " has the shape ", found.sizes(), " instead of ", shape));
    return found;
}

int Checkpoint::countLayers(const std::string& member) const
{
    int layers = 0;
    while (tensors.contains(layerPrefix(layers) + member))
        ++layers;
    if (layers == 0)
        throw BadContents("it has no tensor called " + layerPrefix(0) + member);
    return layers;
}

std::int64_t Checkpoint::countWeights() const
{
    std::int64_t count = 0;
    for (const auto& [name, weights] : tensors)
        count += name.starts_with("criterion.") ? 0 : weights.numel();
    return count;
}

Checkpoint Checkpoint::to(const at::TensorOptions& options) const
{
    Checkpoint moved = *this;
    for (auto& [name, weights] : moved.tensors)
        weights = weights.detach().to(options);
    return moved;
}

std::string layerPrefix(int layer)
{
    return "transformer_encoder.layers." + std::to_string(layer) + ".";
}

std::string serialise(const Checkpoint& checkpoint)
{
    c10::impl::GenericDict state(c10::StringType::get(), c10::AnyType::get());
    for (const auto& [name, weights] : checkpoint.tensors)
        state.insert(name, weights.detach().cpu().contiguous());
    c10::impl::GenericDict config(c10::StringType::get(), c10::AnyType::get());
    for (const auto& [key, setting] : checkpoint.config)
        config.insert(key, std::visit([](const auto& value) { return c10::IValue(value); }, setting));
    config.insert_or_assign(weightFormatKey, weightFormatVersion);

    // torch::pickle_save would tag each dict with its type, which Python's safe loader refuses.
    std::string pickle;
    torch::jit::Pickler pickler([&](const char* data, std::size_t size) { pickle.append(data, size); }, nullptr,
                                nullptr, nullptr, nullptr, /*tag_aggregates=*/false);
    pickler.protocol();
    pickler.pushIValue(c10::ivalue::Tuple::create(state, c10::IValue(), config));
    pickler.stop();

    std::string bytes;
    caffe2::serialize::PyTorchStreamWriter archive([&](const void* data, std::size_t size) {
        bytes.append(static_cast<const char*>(data), size);
        return size;
    });
    archive.writeRecord("data.pkl", pickle.data(), pickle.size());
    int key = 0;
    for (const at::Tensor& weights : pickler.tensorData())
        archive.writeRecord("data/" + std::to_string(key++), weights.storage().data(), weights.storage().nbytes());
    archive.writeEndOfFile();
    return bytes;
}

} // namespace icd
