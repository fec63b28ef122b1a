#pragma once

#include "core/nn/tensors/tensors.h"

#include <istream>
#include <map>
#include <variant>

namespace icd {

/// The contents of a weight file: named tensors, and the plain top-level entries of its config.
struct Checkpoint {
    using Setting = std::variant<bool, std::int64_t, double, std::string>;

    std::map<std::string, at::Tensor> tensors;
    std::map<std::string, Setting> config;

    template <typename T>
    T setting(const std::string& key, const T& fallback) const
    {
        const auto found = config.find(key);
        const T* value = found == config.end() ? nullptr : std::get_if<T>(&found->second);
        return value != nullptr ? *value : fallback;
    }

    // Both throw BadContents for a tensor that is absent or of another shape.
    std::int64_t extent(const std::string& name, std::int64_t axis) const;
    at::Tensor tensor(const std::string& name, at::IntArrayRef shape) const;

    /// How many of `transformer_encoder.layers.0`, `.1` and so on there are, judged by one tensor of each.
    int countLayers(const std::string& member) const;
    std::int64_t countWeights() const;
    Checkpoint to(const at::TensorOptions& options) const;
};

/// "transformer_encoder.layers.<layer>.", which both TabPFN generations use.
std::string layerPrefix(int layer);

// Config entries that only files from `icd pretrain` have.
inline constexpr const char* weightFormatKey = "icd_format_version";
inline constexpr const char* provenanceKey = "icd_provenance";
inline constexpr std::int64_t weightFormatVersion = 1;

/// Reads what `torch.save` or `serialise` wrote, and executes nothing in it. Every tensor becomes float32.
/// Throws BadContents.
Checkpoint readCheckpoint(std::istream& file);

/// The bytes of a file in TabPFN v1's layout, (state dict, None, config), which Python reads too.
std::string serialise(const Checkpoint& checkpoint);

} // namespace icd
