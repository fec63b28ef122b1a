#include "core/architectures/registry.h"

#include "core/architectures/kernel/design.h"
#include "core/architectures/kernel/kernel.h"
#include "core/architectures/tabpfn/mini.h"
#include "core/architectures/tabpfn/tabpfn_v1.h"
#include "core/architectures/tabpfn/tabpfn_v2.h"

namespace icd {
namespace {

bool belongsToLaterGeneration(const std::string& name)
{
    return name.find("blocks.") != std::string::npos || name.ends_with("._w_q") || name.ends_with("._w_kv") ||
           name.starts_with("add_thinking_tokens.");
}

} // namespace

void checkUsable(const Checkpoint& checkpoint)
{
    for (const auto& [name, weights] : checkpoint.tensors) {
        if (belongsToLaterGeneration(name))
            throw InputError("it is a later generation than TabPFN v2, or was saved again by a recent tabpfn package");
        if (!weights.isfinite().all().item<bool>())
            throw InputError("its tensor " + name + " holds numbers that are not finite");
    }
}

std::unique_ptr<Network> makeNetwork(const Checkpoint& checkpoint)
{
    if (isTabPfnV1(checkpoint))
        return makeTabPfnV1(checkpoint);
    if (isTabPfnV2(checkpoint))
        return makeTabPfnV2(checkpoint);
    if (isKernel(checkpoint))
        return makeKernel(checkpoint);
    throw InputError("its tensors are not those of TabPFN v1, TabPFN v2 or kernel");
}

Checkpoint freshWeights(const std::string& architecture, std::uint64_t seed, BuiltInSize size)
{
    if (architecture == "mini")
        return freshMini(seed);
    if (architecture == "kernel")
        return freshKernel(size == BuiltInSize::Shipped ? KernelDesign::shipped() : KernelDesign(), seed);
    throw InputError("There is no built-in architecture called \"" + architecture + "\"; use mini or kernel.");
}

} // namespace icd
