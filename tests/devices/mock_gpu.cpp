#include "tests/devices/mock_gpu.h"

#include "core/nn/tensors/tensors.h"

#include <ATen/EmptyTensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <c10/core/impl/alloc_cpu.h>
#include <c10/util/ScopeExit.h>
#include <mutex>
#include <set>
#include <thread>
#include <torch/library.h>

namespace icd::test {
namespace {

constexpr at::DeviceType mockType = at::kPrivateUse1;

struct MockState {
    std::recursive_mutex mutex;
    Traffic traffic;
    MockTemper temper;
    std::set<std::thread::id> threads;

    bool isComputing = false; ///< The copies inside an operator are no traffic.
};

MockState& state()
{
    static MockState own;
    return own;
}

struct MockMemory final : c10::Allocator {
    c10::DataPtr allocate(std::size_t bytes) override
    {
        TORCH_CHECK_WITH(OutOfMemoryError, std::cmp_less_equal(bytes, state().temper.largestBytes), "out of memory");
        void* data = c10::alloc_cpu(bytes);
        return {data, data, c10::free_cpu, at::Device(mockType, 0)};
    }
    void copy_data(void* to, const void* from, std::size_t bytes) const override { default_copy_data(to, from, bytes); }
};

/// Everything is done at once, so there is never an event to wait for.
struct MockGuard final : c10::impl::NoOpDeviceGuardImpl<mockType> {
    at::Device getDevice() const override { return {mockType, 0}; }
    at::Device exchangeDevice(at::Device /*device*/) const override { return getDevice(); }
    c10::Stream getStream(at::Device /*device*/) const noexcept override
    {
        return c10::Stream(c10::Stream::DEFAULT, getDevice());
    }
    void record(void** /*event*/, const c10::Stream& /*stream*/, at::DeviceIndex /*index*/,
                c10::EventFlag /*flag*/) const override
    {
    }
    void block(void* /*event*/, const c10::Stream& /*stream*/) const override {}
};

struct MockHooks final : at::PrivateUse1HooksInterface {
    bool hasPrimaryContext(at::DeviceIndex /*index*/) const override { return true; }
};

/// The same numbers, as a tensor of the CPU.
at::Tensor onHost(const at::Tensor& tensor)
{
    if (tensor.is_cpu())
        return tensor;
    const at::Tensor alias = at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(), tensor.dtype());
    alias._set_neg(tensor.is_neg());
    return alias;
}

Tensors tensorsAmong(c10::ArrayRef<c10::IValue> values)
{
    Tensors found;
    for (const c10::IValue& value : values) {
        for (const c10::IValue& item : value.isList() ? value.toListRef() : c10::ArrayRef(value)) {
            if (item.isTensor() && item.toTensor().defined())
                found.push_back(item.toTensor());
        }
    }
    return found;
}

/// Counts one call, and does `work`.
void launch(int Traffic::* kind, const std::function<void()>& work)
{
    const std::scoped_lock lock(state().mutex);
    if (state().isComputing) {
        work();
        return;
    }

    ++(state().traffic.*kind);
    state().threads.insert(std::this_thread::get_id());
    state().isComputing = true;
    const auto done = c10::make_scope_exit([] { state().isComputing = false; });
    work();
}

at::Tensor copyFrom(const at::Tensor& from, const at::Tensor& to, bool nonBlocking)
{
    const bool isWithin = !from.is_cpu() && !to.is_cpu();
    const auto copy = [from, to] { onHost(to).copy_(onHost(from)); };
    launch(isWithin ? &Traffic::operators : !to.is_cpu() && nonBlocking ? &Traffic::uploads : &Traffic::waits, copy);
    return to;
}

const at::Tensor& resizeInPlace(const at::Tensor& self, at::IntArrayRef sizes,
                                std::optional<at::MemoryFormat> /*format*/)
{
    if (self.sizes() != sizes) {
        const at::Tensor room = at::empty(sizes, self.options());
        self.unsafeGetTensorImpl()->set_storage_keep_dtype(room.storage());
        self.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, room.strides(), 0);
    }
    return self; // NOLINT(bugprone-return-const-ref-from-parameter): the operator's own signature.
}

void runOnCpu(const c10::OperatorHandle& operation, torch::jit::Stack* stack)
{
    static const std::set<std::string> waiting{"aten::_local_scalar_dense", "aten::bincount", "aten::equal",
                                               "aten::masked_select",       "aten::nonzero",  "aten::_unique2"};
    const c10::FunctionSchema& schema = operation.schema();
    const torch::jit::Stack arguments = torch::jit::last(*stack, schema.arguments().size()).vec();
    for (const at::Tensor& tensor : tensorsAmong(arguments)) // A GPU takes a single number from the CPU too.
        TORCH_CHECK(!tensor.is_cpu() || tensor.dim() == 0, schema.name(), " got tensors from two devices");
    launch(waiting.contains(schema.name()) ? &Traffic::waits : &Traffic::operators,
           [&] { at::native::cpu_fallback(operation, stack, /*error_on_views=*/true); });
}

void registerOperators()
{
    static MockMemory memory;
    static const c10::DispatchKeySet keys(c10::DispatchKey::PrivateUse1);
    static torch::Library own = MAKE_TORCH_LIBRARY_IMPL(aten, PrivateUse1);
    c10::SetAllocator(mockType, &memory);
    own.impl("empty.memory_format",
             [](at::IntArrayRef sizes, std::optional<at::ScalarType> type, std::optional<at::Layout>,
                std::optional<at::Device>, std::optional<bool>, std::optional<at::MemoryFormat> format) -> at::Tensor {
                 return at::detail::empty_generic(sizes, &memory, keys, c10::dtype_or_default(type), format);
             });
    own.impl("empty_strided",
             [](at::IntArrayRef sizes, at::IntArrayRef strides, std::optional<at::ScalarType> type,
                std::optional<at::Layout>, std::optional<at::Device>, std::optional<bool>) -> at::Tensor {
                 return at::detail::empty_strided_generic(sizes, strides, &memory, keys, c10::dtype_or_default(type));
             });
    own.impl("as_strided", at::native::as_strided_tensorimpl);
    own.impl("view", at::native::view);
    own.impl("unfold", at::native::unfold);
    own.impl("_reshape_alias", at::native::_reshape_alias);
    own.impl("resize_", resizeInPlace);
    own.impl("_copy_from", copyFrom);
    own.impl("_copy_from_and_resize", [](const at::Tensor& from, const at::Tensor& to) {
        return copyFrom(from, resizeInPlace(to, from.sizes(), {}), false);
    });
    static torch::Library rest = MAKE_TORCH_LIBRARY_IMPL(_, PrivateUse1);
    rest.fallback(torch::CppFunction::makeFromBoxedFunction<&runOnCpu>());
}

} // namespace

Device mockGpu()
{
    static const Device device = [] {
        static const MockGuard guard;
        c10::impl::registerDeviceGuard(mockType, &guard);
        c10::register_privateuse1_backend("mockgpu");
        at::RegisterPrivateUse1HooksInterface(new MockHooks);
        registerOperators();
        return Device{static_cast<std::int8_t>(mockType), 0};
    }();
    return device;
}

Traffic takeTraffic()
{
    return std::exchange(state().traffic, {});
}

void setTemper(const MockTemper& temper)
{
    state().temper = temper;
}

bool refusesTwoDevices()
{
    try {
        at::ones({2}, floatsOn(mockGpu())).add(at::ones({2}));
    } catch (const c10::Error& error) {
        return error.msg().find("two devices") != std::string::npos;
    }
    return false;
}

int takeThreadCount()
{
    return static_cast<int>(std::exchange(state().threads, {}).size());
}

} // namespace icd::test
