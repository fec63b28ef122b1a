#include "core/model/architectures.h"

#include "core/model/tabpfn_v1.h"
#include "core/model/tabpfn_v2.h"

namespace icd {
namespace {

bool belongsToLaterGeneration(const std::string& name)
{
    return name.find("blocks.") != std::string::npos || name.ends_with("._w_q") || name.ends_with("._w_kv") ||
           name.starts_with("add_thinking_tokens.");
}

} // namespace

std::unique_ptr<Network> makeNetwork(const Checkpoint& checkpoint)
{
    for (const auto& [name, weights] : checkpoint.tensors) {
        if (belongsToLaterGeneration(name))
            throw InputError("it is a later generation than TabPFN v2, or was saved again by a recent tabpfn package");
        if (!weights.isfinite().all().item<bool>())
            throw InputError("its tensor " + name + " holds numbers that are not finite");
    }
    if (isTabPfnV1(checkpoint))
        return makeTabPfnV1(checkpoint);
    if (isTabPfnV2(checkpoint))
        return makeTabPfnV2(checkpoint);
    throw InputError("its tensors are not those of TabPFN v1 or v2");
}

} // namespace icd
