#include "core/nn/tensors/interruption.h"

#include <utility>

namespace icd {

Interruption::Interruption(StopToken stop) : m_stop(std::move(stop)), m_outer(std::exchange(current(), this)) {}

Interruption::~Interruption()
{
    current() = m_outer;
}

Interruption*& Interruption::current()
{
    thread_local Interruption* own = nullptr;
    return own;
}

void Interruption::check()
{
    Interruption* self = current();
    if (self == nullptr)
        return;
    if (std::this_thread::get_id() == self->m_owner && self->m_sinceAsked.seconds() > 0.01) {
        self->m_sinceAsked.restart();
        self->m_stopped = self->m_stopped || self->m_stop.requested();
    }
    if (self->m_stopped)
        throw Cancelled();
}

at::Tensor stoppable(at::Tensor result)
{
    constexpr std::int64_t worthAHook = 100'000; // Numbers. A small step would feel its cost.
    Interruption::check();
    if (result.requires_grad() && result.numel() > worthAHook)
        result.register_hook([](const at::Tensor&) { Interruption::check(); });
    return result;
}

} // namespace icd
