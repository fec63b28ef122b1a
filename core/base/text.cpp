#include "core/base/text.h"

#include <cmath>
#include <fmt/format.h>

namespace icd {

double roundedTo(double value, int significantDigits)
{
    if (significantDigits >= 17)
        return value;
    return leadingNumber(fmt::format("{:.{}g}", value, significantDigits), value);
}

std::string numberText(double value, int significantDigits)
{
    const double rounded = roundedTo(value, significantDigits);
    return std::abs(rounded) < 1e15 ? fmt::to_string(rounded) : numberText(rounded);
}

std::string decimalText(double value, int decimals)
{
    const bool roundsToZero = std::abs(value) < 0.5 * std::pow(10.0, -decimals); // It then has no sign.
    return fmt::format("{:.{}f}", roundsToZero ? 0.0 : value, decimals);
}

std::string printable(std::string_view text, std::size_t maxBytes)
{
    std::size_t length = std::min(text.size(), maxBytes);
    while (length < text.size() && (text[length] & 0xc0) == 0x80) // Not in the middle of a character.
        ++length;
    std::string shown(text.substr(0, length));
    for (char& byte : shown)
        byte = static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    return length < text.size() ? shown + "…" : shown;
}

std::string inQuotes(std::string_view text)
{
    return '"' + printable(text) + '"';
}

std::string counted(std::int64_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

std::string durationText(double seconds)
{
    if (seconds < 90)
        return fmt::format("{:.0f} s", std::ceil(seconds));
    return seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60) : numberText(seconds / 3600, 2) + " h";
}

std::string listed(const std::vector<std::string>& names, std::size_t most)
{
    std::string text;
    for (std::size_t index = 0; index < std::min(most, names.size()); ++index)
        text += (index > 0 ? ", " : "") + inQuotes(names[index]);
    return names.size() > most ? fmt::format("{} and {} more", text, names.size() - most) : text;
}

std::string asciiLower(std::string_view text)
{
    std::string lower(text);
    for (char& byte : lower)
        byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    return lower;
}

} // namespace icd
