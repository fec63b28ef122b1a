#include "core/pipeline/onnx/tracing/recording.h"

#include <ATen/record_function.h>

namespace icd::onnx {
namespace {

/// Torch's callbacks are plain functions, so they find it through the thread.
struct Tape {
    std::vector<RecordedCall> calls;
    int depth = 0;
    at::CallbackHandle handle = 0;

    static Tape& own()
    {
        thread_local Tape tape;
        return tape;
    }
};

std::unique_ptr<at::ObserverContext> noteStart(const at::RecordFunction& call)
{
    if (const std::string name = call.name(); Tape::own().depth++ == 0)
        Tape::own().calls.push_back(
            {name.substr(name.rfind(':') + 1), std::vector<c10::IValue>(call.inputs().begin(), call.inputs().end())});
    return nullptr;
}

void noteEnd(const at::RecordFunction& call, at::ObserverContext* /*unused*/)
{
    if (--Tape::own().depth > 0)
        return;
    for (const c10::IValue& output : call.outputs())
        std::ranges::copy(tensorsIn(output), std::back_inserter(Tape::own().calls.back().results));
}

} // namespace

std::vector<RecordedCall> recordCalls(const std::function<void()>& work)
{
    Tape& tape = Tape::own() = {};
    tape.handle =
        at::addThreadLocalCallback(at::RecordFunctionCallback(noteStart, noteEnd).needsInputs(true).needsOutputs(true));
    const std::unique_ptr<Tape, void (*)(Tape*)> ending(&tape, [](Tape* own) { at::removeCallback(own->handle); });
    work();
    return std::move(tape.calls);
}

Tensors tensorsIn(const c10::IValue& value)
{
    return value.isTensorList() ? value.toTensorVector() : value.isTensor() ? Tensors{value.toTensor()} : Tensors();
}

} // namespace icd::onnx
