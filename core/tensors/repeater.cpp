#include "core/tensors/repeater.h"

#include "core/base/error.h"

namespace icd {
namespace {

constexpr int callsBeforeRecording = 3;  // Recording costs several calls, and a dragged point starts afresh each time.
constexpr double replayTolerance = 1e-4; // Of a result's length. A GPU adds some sums in no fixed order.

Tensors copiesOf(Tensors tensors)
{
    for (at::Tensor& tensor : tensors)
        tensor = tensor.defined() ? tensor.clone() : tensor;
    return tensors;
}

bool haveOneShape(const at::Tensor& first, const at::Tensor& second)
{
    return first.defined() == second.defined() &&
           (!first.defined() || (first.sizes() == second.sizes() && first.dtype() == second.dtype()));
}

bool replayAgrees(const at::Tensor& replayed, const at::Tensor& plain)
{
    if (!plain.defined())
        return true;
    const at::Tensor expected = plain.to(at::kCPU, at::kDouble);
    return (replayed.to(at::kCPU, at::kDouble) - expected).norm().item<double>() <=
           replayTolerance * expected.norm().item<double>();
}

} // namespace

Tensors Repeater::operator()(const Function& function, const Tensors& inputs)
{
    if (m_recorder && !std::ranges::equal(inputs, m_inputs, haveOneShape))
        forget();
    if (m_stage == Stage::Replaying)
        return replay(inputs);
    if (m_stage == Stage::Waiting && ++m_calls > callsBeforeRecording)
        return record(function, inputs);
    Tensors results = function(inputs);
    if (m_stage == Stage::Recorded) {
        try {
            m_stage = std::ranges::equal(replay(inputs), results, replayAgrees) ? Stage::Replaying : Stage::Refused;
        } catch (const c10::Error&) {
            m_stage = Stage::Refused;
        }
        if (m_stage == Stage::Refused) {
            forget();
            m_stage = Stage::Refused;
        }
    }
    return results;
}

Tensors Repeater::record(const Function& function, const Tensors& inputs)
{
    const Device device = deviceOf(inputs[0].options());
    const auto maker = recorderMakers().find(device.type);
    std::unique_ptr<Recorder> recorder = maker == recorderMakers().end() ? nullptr : maker->second(device);
    Tensors results;
    try {
        if (recorder) {
            const Tensors own = copiesOf(inputs);
            recorder->record([&] { results = function(own); }, [&] { m_outputs = function(own); });
            m_inputs = own;
            m_recorder = std::move(recorder);
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception&) { // If it was the function's own fault, the plain call below throws it again.
        m_outputs.clear();
        recorder.reset();
    }
    m_stage = m_recorder ? Stage::Recorded : Stage::Refused;
    return m_recorder ? copiesOf(results) : function(inputs);
}

Tensors Repeater::replay(const Tensors& inputs)
{
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (inputs[index].defined())
            m_inputs[index].copy_(inputs[index]);
    }
    m_recorder->replay();
    return copiesOf(m_outputs);
}

} // namespace icd
