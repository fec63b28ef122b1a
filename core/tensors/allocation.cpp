#include "core/tensors/allocation.h"

#include "core/platform/process.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/alignment.h>
#include <cstdlib>

namespace icd {
namespace {

/// Torch's own asks glibc for aligned blocks, which bypass its quick per-thread lists. That took a sixth of a small
/// step. This aligns a plain block by hand, and keeps the block's address just before the numbers.
class QuickAllocator final : public c10::Allocator {
public:
    c10::DataPtr allocate(std::size_t bytes) override
    {
        auto* block = static_cast<char*>(std::malloc(bytes + c10::gAlignment));
        if (block == nullptr)
            throw std::bad_alloc();
        void* data = block + c10::gAlignment - reinterpret_cast<std::uintptr_t>(block) % c10::gAlignment;
        static_cast<void**>(data)[-1] = block;
        return {data, data, release, c10::Device(c10::kCPU)};
    }

    c10::DeleterFnPtr raw_deleter() const override { return release; }
    void copy_data(void* to, const void* from, std::size_t bytes) const override { default_copy_data(to, from, bytes); }

private:
    static void release(void* data) { std::free(data == nullptr ? nullptr : static_cast<void**>(data)[-1]); }
};

} // namespace

void tuneAllocation()
{
    [[maybe_unused]] static const c10::Allocator* const installed = [] {
        keepFreedMemory();
        c10::Allocator* allocator = nullptr;
#ifndef __SANITIZE_ADDRESS__            // Its padding would hide overruns.
        allocator = new QuickAllocator; // Never freed: tensors may outlive any static.
        c10::SetCPUAllocator(allocator, /*priority=*/1);
#endif
        return allocator;
    }();
}

} // namespace icd
