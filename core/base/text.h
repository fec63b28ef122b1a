#pragma once

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Pieces of messages. None of them depends on the process's locale.

namespace icd {

/// The shortest text that reads back as exactly `value`. Predictions and saved categories are spelt so.
template <typename Number>
std::string numberText(Number value)
{
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

/// The same with at most so many digits, and as people write it: 100000, where the shortest text is 1e+05.
std::string numberText(double value, int significantDigits);
double roundedTo(double value, int significantDigits);

/// The number that `text` starts with, or `otherwise` if it starts with none that fits.
template <typename Number>
Number leadingNumber(std::string_view text, Number otherwise)
{
    std::from_chars(text.data(), text.data() + text.size(), otherwise);
    return otherwise;
}

/// With a fixed number of decimals.
std::string decimalText(double value, int decimals = 3);

/// A user's text on one line, with nothing in it that a terminal would obey.
std::string printable(std::string_view text, std::size_t maxBytes = 60);
std::string inQuotes(std::string_view text);

/// "1 row" or "2 rows".
std::string counted(std::int64_t count, std::string_view noun);

/// "40 s", "12 min" or "2.5 h".
std::string durationText(double seconds);

/// The first few names, in quotes, and how many more there are.
std::string listed(const std::vector<std::string>& names, std::size_t most = 6);

std::string asciiLower(std::string_view text);

} // namespace icd
