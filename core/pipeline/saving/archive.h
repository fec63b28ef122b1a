#pragma once

#include "core/base/error.h"
#include "core/base/rows.h"

#include <bit>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <string>

// The two directions of one binary layout. A struct takes part through `describe(archive, value)`, which lists its
// fields once for both, so that they cannot drift apart.
//
// A struct is its fields, each as a tag, a length and the value, and then an empty tag. A reader skips tags that it
// does not know, and leaves a field that is absent at its default. Version 1 had only the values, in order.

namespace icd {

static_assert(std::endian::native == std::endian::little, "Numbers are stored as they are in memory.");

template <typename T>
concept PlainNumber = (std::is_arithmetic_v<T> || std::is_enum_v<T>) && !std::is_same_v<T, bool>;

class ArchiveWriter {
public:
    explicit ArchiveWriter(std::function<void(std::string_view)> sink) : m_sink(std::move(sink)) {}

    template <typename... Values>
    void operator()(const Values&... values)
    {
        (write(values), ...);
    }

    void field(const std::string& tag, const auto& value)
    {
        std::uint64_t length = 0;
        if (!m_onlyCounts) {
            ArchiveWriter counter([&](std::string_view bytes) { length += bytes.size(); });
            counter.m_onlyCounts = true;
            counter(value);
        }
        (*this)(static_cast<std::uint8_t>(tag.size()));
        m_sink(tag);
        (*this)(length, value);
    }

    /// A field that version 1 did not have.
    void laterField(const std::string& tag, const auto& value) { field(tag, value); }
    /// Flags that only version 1 has in this place.
    void retiredFlags(int /*count*/) {}

private:
    template <PlainNumber T>
    void writeNumbers(const T* numbers, std::size_t count)
    {
        m_sink({reinterpret_cast<const char*>(numbers), count * sizeof(T)});
    }

    template <typename T>
    void write(const T& value)
    {
        if constexpr (std::is_same_v<T, bool>)
            write(static_cast<std::uint8_t>(value));
        else if constexpr (PlainNumber<T>)
            writeNumbers(&value, 1);
        else
            writeStruct(value);
    }

    template <typename T>
    void writeStruct(const T& value)
    {
        describe(*this, const_cast<T&>(value)); // Only a reader changes it.
        write(std::uint8_t{0});
    }

    void write(const std::string& text)
    {
        write(std::uint64_t{text.size()});
        m_sink(text);
    }

    void write(const Matrix& matrix)
    {
        (*this)(static_cast<std::int32_t>(matrix.rows()), static_cast<std::int32_t>(matrix.cols()));
        writeNumbers(matrix.data(), matrix.size());
    }

    template <typename T>
    void write(const std::vector<T>& items)
    {
        write(std::uint64_t{items.size()});
        if constexpr (PlainNumber<T>) {
            writeNumbers(items.data(), items.size());
        } else {
            for (const T& item : items)
                write(item);
        }
    }

    template <typename T>
    void write(const std::optional<T>& value)
    {
        write(value.has_value());
        if (value)
            write(*value);
    }

    template <typename T>
    void write(const std::shared_ptr<const T>& value)
    {
        write(value != nullptr);
        if (value)
            write(*value);
    }

    std::function<void(std::string_view)> m_sink;
    bool m_onlyCounts = false;
};

/// Throws BadContents rather than read past the end, or allocate for more than the bytes could hold.
class ArchiveReader {
public:
    ArchiveReader(std::string_view bytes, bool hasTags) : m_unread(bytes), m_hasTags(hasTags) {}

    template <typename... Values>
    void operator()(Values&... values)
    {
        (read(values), ...);
    }

    void field(std::string_view tag, auto& value)
    {
        if (m_hasTags)
            laterField(tag, value);
        else
            read(value);
    }

    void laterField(std::string_view tag, auto& value)
    {
        if (const auto found = m_fields.find(tag); found != m_fields.end()) {
            ArchiveReader own(found->second, true);
            own(value);
            requireFit(own.atEnd());
        }
    }

    void retiredFlags(int count) { take(m_hasTags ? 0 : count); }
    bool atEnd() const { return m_unread.empty(); }

private:
    template <typename T>
    T next()
    {
        T value{};
        read(value);
        return value;
    }

    std::size_t available(std::uint64_t count, std::size_t bytesEach) const
    {
        requireFit(count <= m_unread.size() / bytesEach);
        return count;
    }

    template <PlainNumber T>
    void readNumbers(T* numbers, std::size_t count)
    {
        if (available(count, sizeof(T)) > 0)
            std::memcpy(numbers, m_unread.data(), count * sizeof(T));
        m_unread.remove_prefix(count * sizeof(T));
    }

    template <typename T>
    void read(T& value)
    {
        if constexpr (std::is_same_v<T, bool>)
            value = next<std::uint8_t>() != 0;
        else if constexpr (PlainNumber<T>)
            readNumbers(&value, 1);
        else
            readStruct(value);
    }

    std::string_view take(std::uint64_t count)
    {
        const std::string_view bytes = m_unread.substr(0, available(count, 1));
        m_unread.remove_prefix(count);
        return bytes;
    }

    void readStruct(auto& value)
    {
        m_fields.clear();
        while (const std::uint8_t length = m_hasTags ? next<std::uint8_t>() : 0) {
            const std::string_view tag = take(length);
            m_fields[tag] = take(next<std::uint64_t>());
        }
        describe(*this, value);
    }

    void read(std::string& text) { text = take(next<std::uint64_t>()); }

    void read(Matrix& matrix)
    {
        const auto rows = next<std::int32_t>();
        const auto columns = next<std::int32_t>();
        requireFit(rows >= 0 && columns >= 0);
        available(static_cast<std::uint64_t>(rows) * columns, sizeof(float));
        matrix.resize(rows, columns);
        readNumbers(matrix.data(), matrix.size());
    }

    template <typename T>
    void read(std::vector<T>& items)
    {
        const std::size_t count = available(next<std::uint64_t>(), PlainNumber<T> ? sizeof(T) : 1);
        if constexpr (PlainNumber<T>) {
            items.resize(count);
            readNumbers(items.data(), count);
        } else {
            for (items.clear(); items.size() < count;)
                items.push_back(next<T>());
        }
    }

    template <typename T>
    void read(std::optional<T>& value)
    {
        value = next<bool>() ? std::optional(next<T>()) : std::nullopt;
    }

    template <typename T>
    void read(std::shared_ptr<const T>& value)
    {
        value = next<bool>() ? std::make_shared<const T>(next<T>()) : nullptr;
    }

    std::string_view m_unread;
    bool m_hasTags;
    std::map<std::string_view, std::string_view> m_fields; ///< Of the struct that is being read.
};

/// A `describe` that stores a value in another form converts it back only when it is read.
template <typename Archive>
inline constexpr bool isReader = std::is_same_v<std::decay_t<Archive>, ArchiveReader>;

} // namespace icd
