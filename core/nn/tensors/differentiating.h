#pragma once

#include <c10/core/AutogradState.h>

namespace icd {

/// While this lives, gradients are on, and a backward pass runs on the thread that asks for it. Autograd's own threads
/// serve only the devices that it saw in its first pass, and would know nothing of this thread's Interruption.
class Differentiating {
public:
    Differentiating()
    {
        c10::AutogradState::get_tls_state().set_grad_mode(true);
        c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
    }
    Differentiating(const Differentiating&) = delete;
    Differentiating& operator=(const Differentiating&) = delete;
    ~Differentiating() { c10::AutogradState::set_tls_state(m_outer); }

private:
    c10::AutogradState m_outer = c10::AutogradState::get_tls_state();
};

} // namespace icd
