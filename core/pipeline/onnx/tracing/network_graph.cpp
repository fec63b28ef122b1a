#include "core/pipeline/onnx/tracing/network_graph.h"

#include "core/nn/fused/bridge.h"
#include "core/pipeline/onnx/tracing/operators.h"

#include <c10/core/InferenceMode.h>

namespace icd::onnx {
namespace {

struct Pass {
    at::Tensor queries;
    at::Tensor answers = {};
    std::vector<RecordedCall> calls = {};
};

Pass passWith(int rows, const PreparedContext& context, int columns)
{
    const fused::PlainOperators plain;
    const c10::InferenceMode inference;
    Pass pass{at::zeros({rows, columns})};
    pass.calls = recordCalls([&] { pass.answers = context.answersAlongCurves(pass.queries); });
    return pass;
}

Value constantOf(const at::Tensor& tensor, Graph& graph)
{
    // A plain number that Torch has wrapped as a tensor takes the type of what it meets.
    if (tensor.is_floating_point() || tensor.dim() == 0) {
        const at::Tensor flat = tensor.to(at::kFloat).contiguous();
        return graph.constant(std::vector(flat.const_data_ptr<float>(), flat.const_data_ptr<float>() + flat.numel()),
                              tensor.sizes().vec());
    }
    const at::Tensor flat = tensor.to(at::kLong).contiguous();
    return graph.constant(
        Integers(flat.const_data_ptr<std::int64_t>(), flat.const_data_ptr<std::int64_t>() + flat.numel()),
        tensor.sizes().vec());
}

} // namespace

Value answersOf(const Value& rows, const PreparedContext& context, int columns)
{
    // Every size is a + b × rows, and two passes give a and b.
    constexpr int fewer = 2;
    const Pass pass = passWith(fewer, context, columns);
    const Pass longer = passWith(fewer + 1, context, columns);
    requireFit(pass.calls.size() == longer.calls.size());

    Graph& graph = *rows.graph;
    const Value count = rows.then("Shape", {}, {{"end", std::int64_t{1}}});
    std::map<const c10::TensorImpl*, Value> varying{{pass.queries.unsafeGetTensorImpl(), rows}};
    const auto varies = [&](const at::Tensor& tensor) { return varying.contains(tensor.unsafeGetTensorImpl()); };
    const auto valueOf = [&](const at::Tensor& tensor) {
        return varies(tensor) ? varying.at(tensor.unsafeGetTensorImpl()) : constantOf(tensor, graph);
    };
    for (std::size_t index = 0; index < pass.calls.size(); ++index) {
        const RecordedCall& call = pass.calls[index];
        if (call.results.empty())
            continue;
        Integers fixed = call.results[0].sizes().vec();
        Integers perRow = longer.calls[index].results[0].sizes().vec();
        const auto hasVarying = [&](const c10::IValue& argument) {
            return std::ranges::any_of(tensorsIn(argument), varies);
        };
        if (fixed == perRow && std::ranges::none_of(call.arguments, hasVarying))
            continue;
        for (std::size_t axis = 0; axis < fixed.size(); ++axis) {
            perRow[axis] -= fixed[axis];
            fixed[axis] -= fewer * perRow[axis];
        }
        const auto shape = [&] { return count.with("Mul", {perRow}).with("Add", {fixed}); };
        const std::vector<Value> values = nodesFor({call, valueOf, shape, rows});
        for (std::size_t result = 0; result < values.size(); ++result)
            varying.insert_or_assign(call.results[result].unsafeGetTensorImpl(), Value{&graph, values[result].name});
    }
    return valueOf(pass.answers);
}

} // namespace icd::onnx
