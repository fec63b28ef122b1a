#pragma once

#include <optional>
#include <string>

namespace icd {

/// A number with nothing around it: digits, a sign, an exponent, and `decimalMark`. Never infinite or NaN.
std::optional<double> parseBareNumber(std::string_view text, char decimalMark);

/// A number as people write it. "1,234" has two readings, "1,5" only one, and "12" the same one twice.
struct WrittenNumber {
    std::optional<double> withPoint; ///< If the decimal mark is a point.
    std::optional<double> withComma;
    std::string unit; ///< A currency sign, a percent sign or a short word beside the digits.
    bool unitIsCurrency = false;
    bool unitIsGlued = false; ///< A word that touches the digits, as in "5kg", but also in the seat number "5A".

    std::optional<double> read(char decimalMark) const { return decimalMark == ',' ? withComma : withPoint; }
    bool isAmbiguous() const { return withPoint && withComma && *withPoint != *withComma; }
};

/// Knows grouped thousands, units, and negatives in brackets or with a trailing minus.
std::optional<WrittenNumber> parseWrittenNumber(std::string_view text);

/// What the K of 3.4K or the M of $1.2M multiplies by. 1 for any other unit.
double magnitudeOf(const std::string& unit);

/// The limit in a cell such as "<1.0" or ">500", which an instrument could not measure. "<LOD" is 0.
std::optional<WrittenNumber> parseBound(std::string_view text);

/// Counts the numbers that can be read with only one of the two decimal marks.
struct DecimalEvidence {
    int point = 0;
    int comma = 0;

    void add(const WrittenNumber& number)
    {
        point += number.withComma ? 0 : 1;
        comma += number.withPoint ? 0 : 1;
    }

    std::optional<char> mark() const
    {
        return point == comma ? std::nullopt : std::optional(point > comma ? '.' : ',');
    }
};

} // namespace icd
