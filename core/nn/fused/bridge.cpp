#include "core/nn/fused/bridge.h"

#include "core/simd/path.h"

#include <ATen/Parallel.h>
#include <ATen/TensorIterator.h>
#include <c10/util/ScopeExit.h>
#include <torch/csrc/autograd/custom_function.h>

// Torch has MKL on Windows, never on macOS, and on Linux in some builds.
#ifdef _WIN32
extern "C" int MKL_Set_Num_Threads_Local(int threads);
#elif defined(__APPLE__)
constexpr int (*MKL_Set_Num_Threads_Local)(int) = nullptr;
#else
extern "C" [[gnu::weak]] int MKL_Set_Num_Threads_Local(int threads); // NOLINT(readability-identifier-naming)
#endif

namespace icd::fused {

// On Windows, Torch imports its template from a DLL, which needs these two to have external linkage.
struct HeldBackward : torch::CustomClassHolder {
    Tensors results;
    std::size_t inputCount = 0;
    std::function<Tensors(const Tensors&)> backward;
};

struct FusedOperator : torch::autograd::Function<FusedOperator> {
    static Tensors forward(torch::autograd::AutogradContext* context, at::TensorList /*inputs*/,
                           const c10::intrusive_ptr<HeldBackward>& held)
    {
        context->saved_data["held"] = c10::IValue::make_capsule(held);
        context->set_materialize_grads(false);
        // Aliases, since a result that its own backward pass held would never be freed.
        Tensors aliases = std::move(held->results);
        std::ranges::transform(aliases, aliases.begin(), &at::Tensor::detach);
        return aliases;
    }

    static Tensors backward(torch::autograd::AutogradContext* context, const Tensors& gradients)
    {
        const auto held = c10::static_intrusive_pointer_cast<HeldBackward>(context->saved_data["held"].toCapsule());
        const bool isReached = std::ranges::any_of(gradients, &at::Tensor::defined);
        Tensors results = isReached ? held->backward(gradients) : Tensors(held->inputCount);
        results.emplace_back(); // For `held`.
        return results;
    }
};

namespace {

thread_local int plainScopes = 0;

} // namespace

PlainOperators::PlainOperators()
{
    ++plainScopes;
}

PlainOperators::~PlainOperators()
{
    --plainScopes;
}

bool handles(const at::Tensor& tensor)
{
    return plainScopes == 0 && currentPath() != Path::Plain && tensor.is_cpu() && tensor.scalar_type() == at::kFloat;
}

bool needsGradient(const Tensors& inputs)
{
    return at::GradMode::is_enabled() && std::ranges::any_of(inputs, &at::Tensor::requires_grad);
}

at::Tensor withBackward(const at::Tensor& result, const Tensors& inputs, Backward backward)
{
    return withBackward(Tensors{result}, inputs, [backward = std::move(backward)](const Tensors& gradients) {
        return backward(gradients[0].is_cpu() ? gradients[0].contiguous() : gradients[0]);
    })[0];
}

Tensors withBackward(const Tensors& results, const Tensors& inputs, std::function<Tensors(const Tensors&)> backward)
{
    if (!needsGradient(inputs))
        return results;
    const auto held = c10::make_intrusive<HeldBackward>();
    held->results = results;
    held->inputCount = inputs.size();
    held->backward = std::move(backward);
    return FusedOperator::apply(at::TensorList(inputs), held);
}

void inParallel(int count, const std::function<void(int job)>& work)
{
    if (count == 1) {
        work(0);
        return;
    }
    // at::parallel_for is inline, and would need OpenMP flags and a second runtime here. This loop is compiled into
    // Torch. A job's number is its place in the tensor.
    const at::Tensor places = at::empty({count}, at::kByte);
    const auto* start = static_cast<const char*>(places.const_data_ptr());
    Interruption* callers = Interruption::current();
    const auto run = [&](char** data, const std::int64_t* /*strides*/, std::int64_t size, std::int64_t /*rows*/) {
        Interruption* own = std::exchange(Interruption::current(), callers);
        // OpenMP grants a job no further threads, and MKL's solvers give nonsense if they count on some.
        at::get_num_threads(); // On a new thread this sets MKL's, so it must come first.
        const int mklThreads = MKL_Set_Num_Threads_Local != nullptr ? MKL_Set_Num_Threads_Local(1) : 0;
        const auto giveBack = c10::make_scope_exit([&] {
            Interruption::current() = own;
            if (MKL_Set_Num_Threads_Local != nullptr)
                MKL_Set_Num_Threads_Local(mklThreads);
        });
        for (std::int64_t offset = 0; offset < size; ++offset) {
            Interruption::check();
            work(static_cast<int>(data[0] - start + offset));
        }
    };
    at::TensorIteratorConfig().add_const_input(places).build().for_each(run, /*grain_size=*/1);
}

} // namespace icd::fused
