#pragma once

#include "core/base/error.h"
#include "core/base/rows.h"

#include <bit>
#include <cstring>
#include <memory>
#include <optional>
#include <string>

// The two directions of one binary layout. A struct takes part through `describe(archive, value)`, which lists its
// fields once for both, so that they cannot drift apart.

namespace icd {

static_assert(std::endian::native == std::endian::little, "Numbers are stored as they are in memory.");

template <typename T>
concept PlainNumber = (std::is_arithmetic_v<T> || std::is_enum_v<T>) && !std::is_same_v<T, bool>;

class ArchiveWriter {
public:
    explicit ArchiveWriter(std::function<void(std::string_view)> sink) : m_sink(std::move(sink)) {}

    template <typename... Fields>
    void operator()(const Fields&... fields)
    {
        (write(fields), ...);
    }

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
            describe(*this, const_cast<T&>(value)); // Only a reader changes it.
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
};

/// Throws InputError rather than read past the end, or allocate for more than the bytes could hold.
class ArchiveReader {
public:
    explicit ArchiveReader(std::string_view bytes) : m_unread(bytes) {}

    template <typename... Fields>
    void operator()(Fields&... fields)
    {
        (read(fields), ...);
    }

    static void require(bool condition)
    {
        if (!condition)
            throw InputError("its contents do not fit together");
    }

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
        require(count <= m_unread.size() / bytesEach);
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
            describe(*this, value);
    }

    void read(std::string& text)
    {
        text.resize(available(next<std::uint64_t>(), 1));
        readNumbers(text.data(), text.size());
    }

    void read(Matrix& matrix)
    {
        const auto rows = next<std::int32_t>();
        const auto columns = next<std::int32_t>();
        require(rows >= 0 && columns >= 0);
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
};

} // namespace icd
