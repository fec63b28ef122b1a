#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace icd {

/// One object of a Python pickle. Nothing is imported or called: a call is only recorded.
struct PickleValue {
    enum class Kind : std::uint8_t { None, Boolean, Integer, Real, Text, Sequence, Dict, Global, Call, PersistentId };

    Kind kind = Kind::None;
    std::int64_t integer = 0; ///< Also a Boolean's value.
    double real = 0;
    std::string_view text = {};   ///< Also a Global's name.
    std::string_view module = {}; ///< A Global's.
    /// Indices into the pickle. A Dict alternates keys and values; a Call has its callable, then its arguments.
    std::vector<int> items = {};
};

/// The objects of a pickle. They refer to each other by index, so cycles and deep nesting are harmless.
class Pickle {
public:
    using Kind = PickleValue::Kind;

    /// `bytes` must outlive this. Throws InputError unless they are a whole pickle.
    explicit Pickle(std::string_view bytes);

    const PickleValue& root() const { return m_values[m_root]; }

    /// Throws InputError if `container` is too short.
    const PickleValue& item(const PickleValue& container, std::size_t position) const;
    /// Throws InputError also if the item is of another kind.
    const PickleValue& item(const PickleValue& container, std::size_t position, Kind kind) const;
    /// Null if `dict` is not a Dict, or has no such key.
    const PickleValue* find(const PickleValue& dict, std::string_view key) const;

private:
    std::vector<PickleValue> m_values;
    int m_root = 0;
};

} // namespace icd
