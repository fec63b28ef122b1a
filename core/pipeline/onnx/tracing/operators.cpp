#include "core/pipeline/onnx/tracing/operators.h"

#include "core/base/error.h"

#include <numeric>

namespace icd::onnx {
namespace {

/// A call's arguments, by their places in the operator's schema.
struct Call : Operands {
    const c10::IValue& raw(int place) const { return call.arguments.at(place); }
    bool has(int place) const
    {
        return place < std::ssize(call.arguments) && !raw(place).isNone() &&
               (!raw(place).isTensor() || raw(place).toTensor().defined());
    }
    Value operator[](int place) const
    {
        return raw(place).isTensor() ? valueOf(raw(place).toTensor()) : rows.scalar(number(place));
    }
    double number(int place) const { return raw(place).toScalar().toDouble(); }
    std::int64_t integer(int place) const { return raw(place).toInt(); }
    Integers list(int place) const { return raw(place).toIntVector(); }
    std::int64_t rank(int place = 0) const { return raw(place).toTensor().dim(); }
    std::vector<Value> all(int place) const
    {
        std::vector<Value> values;
        std::ranges::transform(tensorsIn(raw(place)), std::back_inserter(values), valueOf);
        return values;
    }
    /// Times the `alpha` that follows it.
    Value weighted(int place) const
    {
        return number(place + 1) == 1 ? (*this)[place] : (*this)[place].with("Mul", number(place + 1));
    }
};

Value swapped(const Value& value, std::int64_t rank, std::int64_t first, std::int64_t second)
{
    Integers order(rank);
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[(first + rank) % rank], order[(second + rank) % rank]);
    return value.then("Transpose", {}, {{"perm", order}});
}

Value picked(const Value& value, std::int64_t axis, std::int64_t index)
{
    return value.then("Gather", {value.graph->constant(Integers{index}, {})}, {{"axis", axis}});
}

Value padded(const Call& call)
{
    const Integers widths = call.list(1); // In pairs, from the last axis back.
    Integers ends(2 * call.rank());
    for (std::int64_t pair = 0; 2 * pair < std::ssize(widths); ++pair) {
        ends[call.rank() - 1 - pair] = widths[2 * pair];
        ends[2 * call.rank() - 1 - pair] = widths[2 * pair + 1];
    }
    return call[0].with("Pad", {ends});
}

Value attended(const Call& call)
{
    const double scale = call.has(6) ? call.number(6) : 1 / std::sqrt(call.raw(0).toTensor().size(-1));
    const Value scores = call[0].with("Mul", scale).then("MatMul", {swapped(call[1], call.rank(1), -2, -1)});
    return scores.then("Softmax").then("MatMul", {call[2]});
}

Value normalised(const Call& call)
{
    const Value gain = call.has(2) ? call[2] : call.valueOf(at::ones(call.list(1)));
    const Value scaled = call[0].then("LayerNormalization", {gain}, {{"epsilon", static_cast<float>(call.number(4))}});
    return call.has(3) ? scaled + call[3] : scaled;
}

Value joined(const Call& call, bool alongNewAxis)
{
    std::vector<Value> parts = call.all(0);
    for (Value& part : parts)
        part = alongNewAxis ? part.with("Unsqueeze", {{call.integer(1)}}) : part;
    return call.rows.graph->add("Concat", parts, {{"axis", call.integer(1)}});
}

using Rule = std::function<Value(const Call&)>;

std::map<std::string, Rule> makeRules()
{
    using C = const Call&;
    std::map<std::string, Rule> rules{
        {"add", [](C c) { return c[0] + c.weighted(1); }},
        {"sub", [](C c) { return c[0] - c.weighted(1); }},
        {"addmm", [](C c) { return c[0] + c[1].then("MatMul", {c[2]}); }},
        {"linear",
         [](C c) {
             const Value product = c[0].then("MatMul", {swapped(c[1], 2, 0, 1)});
             return c.has(2) ? product + c[2] : product;
         }},
        {"square", [](C c) { return c[0] * c[0]; }},
        {"rsqrt", [](C c) { return c[0].then("Sqrt").then("Reciprocal"); }},
        {"log1p", [](C c) { return c[0].with("Add", 1).then("Log"); }},
        {"clamp", [](C c) { return c[0].then("Clip", {c[1], c[2]}); }},
        {"where", [](C c) { return where(c[0], c[1], c[2]); }},
        {"masked_fill", [](C c) { return where(c[1], c[2], c[0]); }},
        {"nan_to_num", [](C c) { return where(c[0].then("IsNaN"), c.rows.scalar(0), c[0]); }},
        {"to", [](C c) { return c[0].as(c.call.results[0].is_floating_point() ? Type::Float : Type::Integer); }},
        {"eq", [](C c) { return c[0].then("Equal", {c[1]}); }},
        {"softmax", [](C c) { return c[0].then("Softmax", {}, {{"axis", c.integer(1)}}); }},
        {"sum",
         [](C c) { return c[0].with("ReduceSum", {c.list(1)}, {{"keepdims", std::int64_t{c.raw(2).toBool()}}}); }},
        {"mean",
         [](C c) { return c[0].with("ReduceMean", {c.list(1)}, {{"keepdims", std::int64_t{c.raw(2).toBool()}}}); }},
        {"linalg_vector_norm", [](C c) { return c[0].with("ReduceL2", {c.list(2)}, {{"keepdims", std::int64_t{1}}}); }},
        {"hypot", [](C c) { return (c[0] * c[0] + c[1] * c[1]).then("Sqrt"); }},
        {"layer_norm", normalised},
        {"scaled_dot_product_attention", attended},
        {"index_select", [](C c) { return c[0].then("Gather", {c[2]}, {{"axis", c.integer(1)}}); }},
        {"select", [](C c) { return picked(c[0], c.integer(1), c.integer(2)); }},
        {"narrow",
         [](C c) {
             const std::int64_t first =
                 (c.integer(2) + (c.integer(2) < 0 ? c.raw(0).toTensor().size(c.integer(1)) : 0));
             return c[0].with("Slice", {{first}, {first + c.integer(3)}, {c.integer(1)}});
         }},
        {"cat", [](C c) { return joined(c, false); }},
        {"stack", [](C c) { return joined(c, true); }},
        {"pad", padded},
        {"mT", [](C c) { return swapped(c[0], c.rank(), -2, -1); }},
        {"transpose", [](C c) { return swapped(c[0], c.rank(), c.integer(1), c.integer(2)); }},
        {"permute", [](C c) { return c[0].then("Transpose", {}, {{"perm", c.list(1)}}); }},
        {"expand", [](C c) { return c[0].then("Expand", {c.shape()}); }},
        {"full", [](C c) { return c[1].then("Expand", {c.shape()}); }},
        {"ones_like", [](C c) { return c.rows.scalar(1).then("Expand", {c.shape()}); }}};
    for (const auto& [name, same] : std::map<std::string, std::string>{{"add_", "add"},
                                                                       {"sub_", "sub"},
                                                                       {"empty_like", "ones_like"},
                                                                       {"fill_", "full"},
                                                                       {"baddbmm", "addmm"},
                                                                       {"baddbmm_", "addmm"},
                                                                       {"constant_pad_nd", "pad"},
                                                                       {"full_like", "full"}})
        rules[name] = rules.at(same);
    for (const char* name : {"view", "reshape", "flatten", "unflatten", "squeeze", "unsqueeze", "contiguous"})
        rules[name] = [](C c) { return c[0].then("Reshape", {c.shape()}, {{"allowzero", std::int64_t{1}}}); };
    for (const auto& names : std::map<std::string, std::string>{{"abs", "Abs"},
                                                                {"asinh", "Asinh"},
                                                                {"exp", "Exp"},
                                                                {"exp_", "Exp"},
                                                                {"floor", "Floor"},
                                                                {"gelu", "Gelu"},
                                                                {"isnan", "IsNaN"},
                                                                {"logical_not", "Not"},
                                                                {"sqrt", "Sqrt"},
                                                                {"tanh", "Tanh"}})
        rules[names.first] = [op = names.second](C c) { return c[0].then(op); };
    for (const auto& names : std::map<std::string, std::string>{
             {"bmm", "MatMul"}, {"div", "Div"}, {"maximum", "Max"}, {"minimum", "Min"}, {"mul", "Mul"}})
        rules[names.first] = [op = names.second](C c) { return c[0].then(op, {c[1]}); };
    return rules;
}

} // namespace

std::vector<Value> nodesFor(const Operands& operands)
{
    static const std::map<std::string, Rule> rules = makeRules();
    const Call call{operands};
    if (operands.call.name == "unbind") {
        std::vector<Value> parts(operands.call.results.size());
        for (std::int64_t index = 0; index < std::ssize(parts); ++index)
            parts[index] = picked(call[0], call.integer(1), index);
        return parts;
    }
    const auto rule = rules.find(operands.call.name);
    if (rule == rules.end())
        throw Error("cannot-convert",
                    "This model cannot be written as ONNX, since it uses the operator " + operands.call.name);
    return {rule->second(call)};
}

} // namespace icd::onnx
