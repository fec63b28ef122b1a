#include "core/pipeline/onnx/graph.h"

#include <algorithm>
#include <protozero/pbf_writer.hpp>

// The numbers of the fields are those of onnx.proto.

namespace icd::onnx {
namespace {

using protozero::pbf_writer;

struct AttributeWriter {
    pbf_writer& out;

    void kind(int number) const { out.add_enum(20, number); }
    void operator()(float value) const
    {
        out.add_float(2, value);
        kind(1);
    }
    void operator()(std::int64_t value) const
    {
        out.add_int64(3, value);
        kind(2);
    }
    void operator()(const std::string& value) const
    {
        out.add_string(4, value);
        kind(3);
    }
    void operator()(const std::vector<float>& values) const
    {
        out.add_packed_float(7, values.begin(), values.end());
        kind(6);
    }
    void operator()(const Integers& values) const
    {
        out.add_packed_int64(8, values.begin(), values.end());
        kind(7);
    }
    void operator()(const Texts& values) const
    {
        for (const std::string& value : values)
            out.add_string(9, value);
        kind(8);
    }
};

void describeTensor(pbf_writer& tensor, const Value& value, const Integers& shape)
{
    tensor.add_packed_int64(1, shape.begin(), shape.end());
    tensor.add_int32(2, static_cast<int>(value.type));
    tensor.add_string(8, value.name);
}

} // namespace

Value Value::then(const std::string& op, std::vector<Value> others, const Attributes& attributes) const
{
    others.insert(others.begin(), *this);
    return graph->add(op, others, attributes);
}

Value Value::with(const std::string& op, double number) const
{
    return then(op, {scalar(number)});
}

Value Value::with(const std::string& op, const std::vector<Integers>& lists, const Attributes& attributes) const
{
    std::vector<Value> others(lists.size());
    std::ranges::transform(lists, others.begin(),
                           [&](const Integers& list) { return graph->constant(list, {std::ssize(list)}); });
    return then(op, others, attributes);
}

Value Value::as(Type other) const
{
    return {graph, then("Cast", {}, {{"to", static_cast<std::int64_t>(other)}}).name, other};
}

Value Value::scalar(double number) const
{
    return type == Type::Double    ? graph->constant(std::vector{number}, {})
           : type == Type::Integer ? graph->constant(Integers{static_cast<std::int64_t>(number)}, {})
                                   : graph->constant(std::vector{static_cast<float>(number)}, {});
}

Value operator+(const Value& left, const Value& right)
{
    return left.then("Add", {right});
}

Value operator-(const Value& left, const Value& right)
{
    return left.then("Sub", {right});
}

Value operator*(const Value& left, const Value& right)
{
    return left.then("Mul", {right});
}

Value operator/(const Value& left, const Value& right)
{
    return left.then("Div", {right});
}

Value where(const Value& condition, const Value& ifSo, const Value& otherwise)
{
    return {ifSo.graph, condition.then("Where", {ifSo, otherwise}).name, ifSo.type};
}

Graph::Graph(const Texts& reserved) : m_reserved(reserved)
{
    while (std::ranges::any_of(reserved, [&](const std::string& name) { return name.starts_with(m_prefix); }))
        m_prefix += '_';
    pbf_writer(m_bytes).add_string(2, "icd");
}

Value Graph::input(const std::string& name, Type type)
{
    declare(11, name, type, 0);
    return {this, name, type};
}

void Graph::output(const Value& value, std::string name, Type type, int width)
{
    while (std::ranges::count(m_reserved, name) > 0)
        name += '_';
    addNode("Identity", {value}, {name}, {}, {});
    declare(12, name, type, width);
}

template <typename Number>
Value Graph::numbersOf(const std::vector<Number>& numbers, const Integers& shape, Type type)
{
    const std::string bytes(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
    std::string& known = m_constants[{type, shape, bytes}];
    if (!known.empty())
        return {this, known, type};
    Value value = fresh(type);
    known = value.name;
    pbf_writer graph(m_bytes);
    pbf_writer tensor(graph, 5);
    describeTensor(tensor, value, shape);
    tensor.add_bytes(9, bytes);
    return value;
}

Value Graph::constant(const std::vector<float>& numbers, const Integers& shape)
{
    return numbersOf(numbers, shape, Type::Float);
}

Value Graph::constant(const std::vector<double>& numbers, const Integers& shape)
{
    return numbersOf(numbers, shape, Type::Double);
}

Value Graph::constant(const std::vector<std::int16_t>& numbers, const Integers& shape)
{
    return numbersOf(numbers, shape, Type::Short);
}

Value Graph::constant(const Integers& numbers, const Integers& shape)
{
    return numbersOf(numbers, shape, Type::Integer);
}

Value Graph::constant(const Texts& texts, const Integers& shape)
{
    Value value = fresh(Type::Text);
    pbf_writer graph(m_bytes);
    pbf_writer tensor(graph, 5);
    describeTensor(tensor, value, shape);
    for (const std::string& text : texts)
        tensor.add_string(6, text);
    return value;
}

Value Graph::add(const std::string& op, const std::vector<Value>& inputs, const Attributes& attributes,
                 const std::string& title)
{
    Value result = fresh(op == "LabelEncoder" || op == "Shape" || op == "ArgMax" ? Type::Integer : inputs[0].type);
    Texts outputs{result.name};
    if (op == "StringSplit") // It must also be given somewhere to put its counts.
        outputs.push_back(fresh(Type::Integer).name);
    addNode(op, inputs, outputs, attributes, title);
    return result;
}

std::string Graph::model(const std::map<std::string, std::string>& metadata) const
{
    std::string bytes;
    pbf_writer model(bytes);
    model.add_int64(1, 9);
    model.add_string(2, "ICD Explorer");
    model.add_string(3, ICD_VERSION);
    model.add_message(7, m_bytes);
    for (const auto& [domain, version] : {std::pair("", 20), std::pair("ai.onnx.ml", 2)}) {
        pbf_writer set(model, 8);
        set.add_string(1, domain);
        set.add_int64(2, version);
    }
    for (const auto& [key, text] : metadata) {
        pbf_writer entry(model, 14);
        entry.add_string(1, key);
        entry.add_string(2, text);
    }
    return bytes;
}

Value Graph::fresh(Type type)
{
    return {this, m_prefix + std::to_string(m_values++), type};
}

void Graph::declare(int field, const std::string& name, Type type, int width)
{
    pbf_writer graph(m_bytes);
    pbf_writer info(graph, field);
    info.add_string(1, name);
    pbf_writer typeOf(info, 2);
    pbf_writer tensor(typeOf, 1);
    tensor.add_int32(1, static_cast<int>(type));
    pbf_writer shape(tensor, 2);
    pbf_writer(shape, 1).add_string(2, "rows");
    if (width > 0)
        pbf_writer(shape, 1).add_int64(1, width);
}

void Graph::addNode(const std::string& op, const std::vector<Value>& inputs, const Texts& outputs,
                    const Attributes& attributes, const std::string& title)
{
    pbf_writer graph(m_bytes);
    pbf_writer node(graph, 1);
    for (const Value& input : inputs)
        node.add_string(1, input.name);
    for (const std::string& output : outputs)
        node.add_string(2, output);
    if (!title.empty())
        node.add_string(3, title);
    node.add_string(4, op);
    for (const auto& [name, value] : attributes) {
        pbf_writer attribute(node, 5);
        attribute.add_string(1, name);
        std::visit(AttributeWriter{attribute}, value);
    }
    if (op == "LabelEncoder")
        node.add_string(7, "ai.onnx.ml");
}

} // namespace icd::onnx
