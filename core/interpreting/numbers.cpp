#include "core/interpreting/numbers.h"

#include <QRegularExpression>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace icd {
namespace {

/// `digits` has only digits, marks and an exponent. Groups are of three, or of two and then three as in India.
std::optional<double> readGrouped(std::string digits, char decimalMark)
{
    const std::size_t wholeEnd = std::min(digits.find_first_of({decimalMark, 'e', 'E'}), digits.size());
    const std::size_t firstMark = digits.find_first_not_of("0123456789");
    if (firstMark < wholeEnd) {
        if (firstMark == 0 || firstMark > 3 || digits[0] == '0')
            return {};
        const char groupMark = digits[firstMark];
        for (std::size_t mark = firstMark; mark < wholeEnd;) {
            const std::size_t next = std::min(digits.find(groupMark, mark + 1), wholeEnd);
            const std::size_t length = next - mark - 1;
            if (length != 3 && (length != 2 || next == wholeEnd || groupMark != ','))
                return {};
            mark = next;
        }
        std::string whole = digits.substr(0, wholeEnd);
        std::erase(whole, groupMark);
        digits.replace(0, wholeEnd, whole);
    }
    return parseBareNumber(digits, decimalMark);
}

} // namespace

std::optional<double> parseBareNumber(std::string_view text, char decimalMark)
{
    std::array<char, 64> respelt; // NOLINT(cppcoreguidelines-pro-type-member-init): this is the reader's inner loop.
    if (decimalMark == ',') {
        if (text.size() > respelt.size() || text.find('.') != std::string_view::npos)
            return {};
        std::ranges::replace_copy(text, respelt.begin(), ',', '.');
        text = {respelt.data(), text.size()};
    }
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
        return {};
    return value;
}

std::optional<WrittenNumber> parseWrittenNumber(std::string_view text)
{
    // Normalising turns no-break spaces and full-width digits into plain ones.
    QString plain = QString::fromUtf8(text.substr(0, 100)).normalized(QString::NormalizationForm_KC).trimmed();
    if (text.size() > 100 || std::ranges::none_of(plain, [](QChar character) { return character.isDigit(); }))
        return {};
    plain.replace(u'−', u'-').replace(u'–', u'-').replace(u'’', u'\'');

    static const QRegularExpression pattern(
        R"(^(?<open>\()?(?<sign>[-+])? ?(?<currency>(?:[A-Z]{0,2}\p{Sc}|(?:USD|EUR|GBP|CHF|JPY) ))? ?(?<late>-)?)"
        R"((?<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eE][-+]?[0-9]+)?)(?<trailing>-)?)"
        R"((?<gap> ?)(?<unit>\p{Sc}|%|[\p{L}°][\p{L}°/23]{0,9})?(?<close>\))?$)");
    const QRegularExpressionMatch match = pattern.match(plain);
    const auto has = [&](QStringView part) { return match.capturedLength(part) > 0; };
    if (!match.hasMatch() || has(u"open") != has(u"close"))
        return {};

    const std::string digits = match.captured(u"digits").toStdString();
    const QString unit = (match.captured(u"currency") + match.captured(u"unit")).trimmed();
    const bool isWord = has(u"unit") && match.capturedView(u"unit").back().isLetterOrNumber();
    WrittenNumber number{readGrouped(digits, '.'), readGrouped(digits, ','), unit.toStdString(),
                         !unit.isEmpty() && !isWord && unit != u"%", isWord && !has(u"gap")};
    if (!number.withPoint && !number.withComma)
        return {};
    if (has(u"open") || has(u"late") || has(u"trailing") || match.capturedView(u"sign") == u"-") {
        for (std::optional<double>* reading : {&number.withPoint, &number.withComma})
            *reading = *reading ? std::optional(-**reading) : std::nullopt;
    }
    return number;
}

std::string decimalText(double value, int decimals)
{
    return QString::number(value, 'f', decimals).toStdString();
}

} // namespace icd
