#pragma once

#include "core/tensors/recorder.h"
#include "core/tensors/tensors.h"

namespace icd {

/// Calls one function again and again, on a GPU by replaying a recording, which is one launch in place of a thousand.
///
/// The function must follow from its tensors alone, and neither wait for the device nor take anything from the host.
/// The first replay is compared with a plain call on new inputs. If they differ, or if anything fails, calls stay
/// plain.
class Repeater {
public:
    /// Any of the tensors but the first input may be undefined.
    using Function = std::function<Tensors(const Tensors&)>;

    Tensors operator()(const Function& function, const Tensors& inputs);
    /// For when the function has changed. Other shapes are noticed without this.
    void forget() { *this = {}; }
    bool isReplaying() const { return m_stage == Stage::Replaying; }

private:
    enum class Stage : std::uint8_t { Waiting, Recorded, Replaying, Refused };

    Tensors record(const Function& function, const Tensors& inputs);
    Tensors replay(const Tensors& inputs);

    Stage m_stage = Stage::Waiting;
    int m_calls = 0;
    std::unique_ptr<Recorder> m_recorder;
    Tensors m_inputs, m_outputs; ///< The memory that the recording uses.
};

} // namespace icd
