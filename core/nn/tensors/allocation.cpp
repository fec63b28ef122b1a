#include "core/nn/tensors/allocation.h"

#include "core/base/platform/process.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/alignment.h>
#include <c10/util/ScopeExit.h>
#include <cstdlib>
#include <map>
#include <mutex>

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

/// Counts what passes through it to another. Some kernels free a block by its address alone, so it keeps a register.
class CountingAllocator final : public c10::Allocator {
public:
    static CountingAllocator& only()
    {
        static auto* const counting = new CountingAllocator; // Never freed: a tensor keeps its allocator, to grow with.
        return *counting;
    }

    c10::DataPtr allocate(std::size_t bytes) override
    {
        c10::DataPtr block = inner->allocate(std::max<std::size_t>(1, bytes));
        void* data = block.get();
        const std::scoped_lock lock(m_mutex);
        m_blocks.emplace(data, std::pair(std::move(block), static_cast<std::int64_t>(bytes)));
        peak = std::max(peak, held += static_cast<std::int64_t>(bytes));
        return {data, data, release, c10::Device(c10::kCPU)};
    }

    c10::DeleterFnPtr raw_deleter() const override { return release; }
    void copy_data(void* to, const void* from, std::size_t bytes) const override { default_copy_data(to, from, bytes); }

    c10::Allocator* inner = nullptr;
    std::int64_t held = 0;
    std::int64_t peak = 0;

private:
    static void release(void* data)
    {
        const std::scoped_lock lock(only().m_mutex);
        if (const auto block = only().m_blocks.extract(data))
            only().held -= block.mapped().second;
    }

    std::mutex m_mutex;
    std::map<void*, std::pair<c10::DataPtr, std::int64_t>> m_blocks;
};

constexpr std::uint8_t allocatorPriority = 1;

} // namespace

std::int64_t peakTensorBytes(const std::function<void()>& work)
{
    CountingAllocator& counting = CountingAllocator::only();
    counting.inner = c10::GetCPUAllocator();
    const std::int64_t before = counting.peak = counting.held;
    c10::SetCPUAllocator(&counting, allocatorPriority);
    const auto restore = c10::make_scope_exit([&] { c10::SetCPUAllocator(counting.inner, allocatorPriority); });
    work();
    return counting.peak - before;
}

void tuneAllocation()
{
    [[maybe_unused]] static const c10::Allocator* const installed = [] {
        keepFreedMemory();
        c10::Allocator* allocator = nullptr;
#ifndef __SANITIZE_ADDRESS__            // Its padding would hide overruns.
        allocator = new QuickAllocator; // Never freed: tensors may outlive any static.
        c10::SetCPUAllocator(allocator, allocatorPriority);
#endif
        return allocator;
    }();
}

} // namespace icd
