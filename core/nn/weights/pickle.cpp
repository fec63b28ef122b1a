#include "core/nn/weights/pickle.h"

#include "core/base/error.h"

#include <bit>
#include <string>
#include <unordered_map>

namespace icd {
namespace {

using Kind = PickleValue::Kind;

/// The published files need a few thousand. The cap bounds the memory that a file can claim to under 100 MB.
constexpr std::size_t maxOperations = 500'000;

// The names are those of Python's pickletools.
enum class Opcode : std::uint8_t {
    Mark = '(',
    EmptyTuple = ')',
    Stop = '.',
    BinFloat = 'G',
    BinInt = 'J',
    BinInt1 = 'K',
    BinInt2 = 'M',
    None = 'N',
    BinPersId = 'Q',
    Reduce = 'R',
    BinUnicode = 'X',
    EmptyList = ']',
    Append = 'a',
    Build = 'b',
    Global = 'c',
    Appends = 'e',
    BinGet = 'h',
    LongBinGet = 'j',
    BinPut = 'q',
    LongBinPut = 'r',
    SetItem = 's',
    Tuple = 't',
    SetItems = 'u',
    EmptyDict = '}',
    Proto = 0x80,
    NewObj = 0x81,
    Tuple1 = 0x85,
    Tuple2 = 0x86,
    Tuple3 = 0x87,
    NewTrue = 0x88,
    NewFalse = 0x89,
    Long1 = 0x8a,
};

void require(bool condition)
{
    if (!condition)
        throw BadContents("its table of contents is damaged");
}

class Interpreter {
public:
    Interpreter(std::string_view bytes, std::vector<PickleValue>& values) : m_unread(bytes), m_values(values) {}

    /// Returns the index of the root.
    int run()
    {
        for (std::size_t operations = 0; operations < maxOperations; ++operations) {
            const auto opcode = static_cast<Opcode>(readUnsigned(1));
            if (opcode == Opcode::Stop)
                return top();
            if (!pushScalar(opcode) && !fillContainer(opcode) && !handleReference(opcode))
                throw BadContents("it uses pickle opcode " + std::to_string(static_cast<int>(opcode)) +
                                  ", which PyTorch does not write by default");
        }
        throw BadContents("its table of contents is far longer than a TabPFN's");
    }

private:
    bool pushScalar(Opcode opcode)
    {
        switch (opcode) {
        case Opcode::None:
            return push({});
        case Opcode::NewTrue:
        case Opcode::NewFalse:
            return push({.kind = Kind::Boolean, .integer = opcode == Opcode::NewTrue ? 1 : 0});
        case Opcode::BinInt1:
        case Opcode::BinInt2:
            return pushInteger(static_cast<std::int64_t>(readUnsigned(opcode == Opcode::BinInt1 ? 1 : 2)));
        case Opcode::BinInt:
            return pushSigned(4);
        case Opcode::Long1:
            return pushSigned(readUnsigned(1));
        case Opcode::BinFloat: // The one big-endian field.
            return push({.kind = Kind::Real, .real = std::bit_cast<double>(__builtin_bswap64(readUnsigned(8)))});
        case Opcode::BinUnicode:
            return push({.kind = Kind::Text, .text = read(readUnsigned(4))});
        case Opcode::Global: {
            const std::string_view module = readLine();
            return push({.kind = Kind::Global, .text = readLine(), .module = module});
        }
        default:
            return false;
        }
    }

    bool fillContainer(Opcode opcode)
    {
        switch (opcode) {
        case Opcode::Mark:
            m_marks.push_back(m_stack.size());
            return true;
        case Opcode::EmptyDict:
            return push({.kind = Kind::Dict});
        case Opcode::EmptyList:
        case Opcode::EmptyTuple:
            return push({.kind = Kind::Sequence});
        case Opcode::Tuple:
            return push({.kind = Kind::Sequence, .items = popToMark()});
        case Opcode::Tuple1:
        case Opcode::Tuple2:
        case Opcode::Tuple3:
            return push(
                {.kind = Kind::Sequence,
                 .items = pop(static_cast<std::size_t>(opcode) - static_cast<std::size_t>(Opcode::Tuple1) + 1)});
        case Opcode::Append:
            return extendTop(Kind::Sequence, pop(1));
        case Opcode::Appends:
            return extendTop(Kind::Sequence, popToMark());
        case Opcode::SetItem:
            return extendTop(Kind::Dict, pop(2));
        case Opcode::SetItems:
            return extendTop(Kind::Dict, popToMark());
        default:
            return false;
        }
    }

    bool handleReference(Opcode opcode)
    {
        switch (opcode) {
        case Opcode::Proto:
            read(1);
            return true;
        case Opcode::BinPut:
        case Opcode::LongBinPut:
            m_memo[readUnsigned(opcode == Opcode::BinPut ? 1 : 4)] = top();
            return true;
        case Opcode::BinGet:
        case Opcode::LongBinGet: {
            const auto found = m_memo.find(readUnsigned(opcode == Opcode::BinGet ? 1 : 4));
            require(found != m_memo.end());
            m_stack.push_back(found->second);
            return true;
        }
        case Opcode::BinPersId:
            return push({.kind = Kind::PersistentId, .items = pop(1)});
        case Opcode::Reduce:
        case Opcode::NewObj:
            return pushCall(pop(2));
        case Opcode::Build: // An object's state, which nothing here needs.
            pop(1);
            return true;
        default:
            return false;
        }
    }

    bool pushCall(std::vector<int> callableAndArguments)
    {
        const PickleValue& callable = m_values[callableAndArguments[0]];
        if (callable.module == "collections" && callable.text == "OrderedDict")
            return push({.kind = Kind::Dict});
        // LibTorch wraps each container in restore_type_tag(container, type), which returns it.
        if (const std::vector<int>& arguments = m_values[callableAndArguments[1]].items;
            callable.text == "restore_type_tag") {
            require(!arguments.empty());
            m_stack.push_back(arguments[0]);
            return true;
        }
        return push({.kind = Kind::Call, .items = std::move(callableAndArguments)});
    }

    bool pushSigned(std::size_t bytes)
    {
        if (bytes > 8) { // No size or offset is this large.
            read(bytes);
            return push({});
        }
        const std::size_t spareBits = bytes == 0 ? 0 : 64 - 8 * bytes;
        return pushInteger(static_cast<std::int64_t>(readUnsigned(bytes) << spareBits) >> spareBits);
    }

    bool pushInteger(std::int64_t value) { return push({.kind = Kind::Integer, .integer = value}); }

    bool push(PickleValue value)
    {
        m_stack.push_back(static_cast<int>(m_values.size()));
        m_values.push_back(std::move(value));
        return true;
    }

    bool extendTop(Kind kind, const std::vector<int>& items)
    {
        PickleValue& container = m_values[top()];
        if (container.kind == Kind::Call) // An instance of some subclass, which stays inert.
            return true;
        require(container.kind == kind && (kind != Kind::Dict || items.size() % 2 == 0));
        container.items.insert(container.items.end(), items.begin(), items.end());
        return true;
    }

    int top() const
    {
        require(!m_stack.empty());
        return m_stack.back();
    }

    std::vector<int> pop(std::size_t count)
    {
        require(count <= m_stack.size());
        std::vector<int> popped(m_stack.end() - static_cast<std::ptrdiff_t>(count), m_stack.end());
        m_stack.resize(m_stack.size() - count);
        return popped;
    }

    std::vector<int> popToMark()
    {
        require(!m_marks.empty() && m_marks.back() <= m_stack.size());
        const std::size_t count = m_stack.size() - m_marks.back();
        m_marks.pop_back();
        return pop(count);
    }

    std::string_view read(std::size_t count)
    {
        require(count <= m_unread.size());
        const std::string_view bytes = m_unread.substr(0, count);
        m_unread.remove_prefix(count);
        return bytes;
    }

    std::string_view readLine()
    {
        const std::string_view line = read(m_unread.find('\n'));
        read(1);
        return line;
    }

    std::uint64_t readUnsigned(std::size_t count)
    {
        std::uint64_t value = 0;
        int shift = 0;
        for (const char byte : read(count)) {
            value |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
            shift += 8;
        }
        return value;
    }

    std::string_view m_unread;
    std::vector<PickleValue>& m_values;
    std::vector<int> m_stack;
    std::vector<std::size_t> m_marks;
    std::unordered_map<std::uint64_t, int> m_memo;
};

} // namespace

Pickle::Pickle(std::string_view bytes) : m_root(Interpreter(bytes, m_values).run()) {}

const PickleValue& Pickle::item(const PickleValue& container, std::size_t position) const
{
    require(position < container.items.size());
    return m_values[container.items[position]];
}

const PickleValue& Pickle::item(const PickleValue& container, std::size_t position, Kind kind) const
{
    const PickleValue& found = item(container, position);
    require(found.kind == kind);
    return found;
}

const PickleValue* Pickle::find(const PickleValue& dict, std::string_view key) const
{
    for (std::size_t position = 0; dict.kind == Kind::Dict && position < dict.items.size(); position += 2) {
        if (item(dict, position).text == key)
            return &item(dict, position + 1);
    }
    return nullptr;
}

} // namespace icd
