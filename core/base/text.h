#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Pieces of messages. None of them depends on the process's locale.

namespace icd {

/// The shortest text that reads back as exactly `value`.
template <typename Number>
std::string numberText(Number value)
{
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

inline std::string numberText(double value, int significantDigits)
{
    std::array<char, 32> digits{};
    char* const end = digits.data() + digits.size();
    double rounded = value;
    const char* written = std::to_chars(digits.data(), end, value, std::chars_format::general, significantDigits).ptr;
    std::from_chars(digits.data(), written, rounded);
    // People write 100000, where the shortest text is 1e+05.
    const bool isPlain = std::abs(rounded) >= 1e-4 && std::abs(rounded) < 1e15;
    return isPlain
               ? std::string(digits.data(), std::to_chars(digits.data(), end, rounded, std::chars_format::fixed).ptr)
               : numberText(rounded);
}

template <typename... Parts>
std::string concat(const Parts&... parts)
{
    std::string text;
    const auto append = [&]<typename Part>(const Part& part) {
        if constexpr (std::is_arithmetic_v<Part>)
            text += numberText(part);
        else
            text += part;
    };
    (append(parts), ...);
    return text;
}

/// A user's text on one line, with nothing in it that a terminal would obey.
inline std::string printable(std::string_view text, std::size_t maxBytes = 60)
{
    std::size_t length = std::min(text.size(), maxBytes);
    while (length < text.size() && (text[length] & 0xc0) == 0x80) // Not in the middle of a character.
        ++length;
    std::string shown(text.substr(0, length));
    for (char& byte : shown)
        byte = static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    return length < text.size() ? shown + "…" : shown;
}

inline std::string inQuotes(std::string_view text)
{
    return '"' + printable(text) + '"';
}

/// "1 row" or "2 rows".
inline std::string counted(std::int64_t count, std::string_view noun)
{
    return concat(count, " ", noun, count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

/// "40 s", "12 min" or "2.5 h".
inline std::string durationText(double seconds)
{
    if (seconds < 90)
        return concat(std::lround(std::ceil(seconds)), " s");
    return seconds < 5400 ? concat(std::lround(seconds / 60), " min") : numberText(seconds / 3600, 2) + " h";
}

/// The first few names, in quotes, and how many more there are.
inline std::string listed(const std::vector<std::string>& names, std::size_t most = 6)
{
    std::string text;
    for (std::size_t index = 0; index < std::min(most, names.size()); ++index)
        text += (index > 0 ? ", " : "") + inQuotes(names[index]);
    return names.size() > most ? concat(text, " and ", names.size() - most, " more") : text;
}

/// What was guessed or changed on the user's behalf, one sentence each.
using Notes = std::vector<std::string>;

} // namespace icd
