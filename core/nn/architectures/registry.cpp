#include "core/nn/architectures/registry.h"

#include "core/base/text.h"
#include "core/nn/architectures/kernel/design.h"
#include "core/nn/architectures/kernel/kernel.h"
#include "core/nn/architectures/tabpfn/mini.h"
#include "core/nn/architectures/tabpfn/tabpfn_v1.h"
#include "core/nn/architectures/tabpfn/tabpfn_v2.h"

namespace icd {
namespace {

struct Architecture {
    const char* title;
    bool (*recognises)(const Checkpoint&);
    std::unique_ptr<Network> (*make)(const Checkpoint&);
    /// The built-in model that has this architecture, if any, and its weights before training.
    std::string_view builtIn = {};
    Checkpoint (*fresh)(std::uint64_t seed) = nullptr;
};

constexpr std::array architectures{Architecture{"TabPFN v1", isTabPfnV1, makeTabPfnV1, "mini", freshMini},
                                   Architecture{"TabPFN v2", isTabPfnV2, makeTabPfnV2},
                                   Architecture{"kernel", isKernel, makeKernel, "kernel", freshKernel}};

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
            throw BadContents("it is a later generation than TabPFN v2, or was saved again by a recent tabpfn package");
        if (!weights.isfinite().all().item<bool>())
            throw BadContents("its tensor " + name + " holds numbers that are not finite");
    }
}

std::unique_ptr<Network> makeNetwork(const Checkpoint& checkpoint)
{
    std::string titles;
    for (const Architecture& architecture : architectures) {
        if (architecture.recognises(checkpoint))
            return architecture.make(checkpoint);
        titles += fmt::format("{}{}",
                              titles.empty()                           ? ""
                              : &architecture == &architectures.back() ? " or "
                                                                       : ", ",
                              architecture.title);
    }
    throw BadContents("its tensors are not those of " + titles);
}

Checkpoint freshWeights(const std::string& builtIn, std::uint64_t seed)
{
    std::string names;
    for (const Architecture& architecture : architectures) {
        if (architecture.fresh == nullptr)
            continue;
        if (architecture.builtIn == builtIn)
            return architecture.fresh(seed);
        names += fmt::format("{}{}", names.empty() ? "" : " or ", architecture.builtIn);
    }
    throw InputError("unknown-architecture", "There is no built-in architecture called " + inQuotes(builtIn),
                     "use " + names);
}

} // namespace icd
