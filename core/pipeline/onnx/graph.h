#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace icd::onnx {

/// With the numbers of ONNX's TensorProto.DataType.
enum class Type : std::uint8_t { Float = 1, Short = 5, Integer = 7, Text = 8, Double = 11 };

using Integers = std::vector<std::int64_t>;
using Texts = std::vector<std::string>;
using Attributes =
    std::map<std::string, std::variant<std::int64_t, float, std::string, Integers, std::vector<float>, Texts>>;

class Graph;

/// A tensor in a graph. Arithmetic on it adds nodes there.
struct Value {
    Graph* graph = nullptr;
    std::string name;
    Type type = Type::Float; ///< Which a plain number beside it is given.

    /// An operator with this as its first input.
    Value then(const std::string& op, std::vector<Value> others = {}, const Attributes& attributes = {}) const;
    /// The same, with numbers or whole lists as the others.
    Value with(const std::string& op, double number) const;
    Value with(const std::string& op, const std::vector<Integers>& lists, const Attributes& attributes = {}) const;
    Value as(Type other) const;
    Value scalar(double number) const;
};

Value operator+(const Value& left, const Value& right);
Value operator-(const Value& left, const Value& right);
Value operator*(const Value& left, const Value& right);
Value operator/(const Value& left, const Value& right);
Value where(const Value& condition, const Value& ifSo, const Value& otherwise);

/// Builds an ONNX model, in operator set 20.
class Graph {
public:
    /// These names are the user's, and no other value gets one of them.
    explicit Graph(const Texts& reserved);

    /// One cell for each row.
    Value input(const std::string& name, Type type);
    /// `width` is 0 for one cell in each row.
    void output(const Value& value, std::string name, Type type, int width);

    Value constant(const std::vector<float>& numbers, const Integers& shape);
    Value constant(const std::vector<double>& numbers, const Integers& shape);
    Value constant(const std::vector<std::int16_t>& numbers, const Integers& shape);
    Value constant(const Integers& numbers, const Integers& shape);
    Value constant(const Texts& texts, const Integers& shape);

    /// A runtime names the node, by its `title`, when it fails.
    Value add(const std::string& op, const std::vector<Value>& inputs, const Attributes& attributes = {},
              const std::string& title = {});

    std::string model(const std::map<std::string, std::string>& metadata) const;

private:
    Value fresh(Type type);
    template <typename Number>
    Value numbersOf(const std::vector<Number>& numbers, const Integers& shape, Type type);
    void declare(int field, const std::string& name, Type type, int width);
    void addNode(const std::string& op, const std::vector<Value>& inputs, const Texts& outputs,
                 const Attributes& attributes, const std::string& title);

    Texts m_reserved;
    std::string m_prefix = "_";
    int m_values = 0;
    std::map<std::tuple<Type, Integers, std::string>, std::string> m_constants; ///< The name of each, by its bytes.

    std::string m_bytes; ///< The GraphProto so far.
};

} // namespace icd::onnx
