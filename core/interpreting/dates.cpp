#include "core/interpreting/dates.h"

#include <QDateTime>
#include <QLocale>
#include <QRegularExpression>
#include <cmath>

namespace icd {
namespace {

constexpr double secondsPerDay = 86'400;

QDate epoch()
{
    return {1970, 1, 1};
}

/// From 1 to 12 for an English name or its start, and otherwise the number that `text` is, or 0.
int monthOf(QStringView text)
{
    for (int month = 1; month <= 12 && text.front().isLetter(); ++month) {
        if (QLocale::c().monthName(month).startsWith(text, Qt::CaseInsensitive))
            return month;
    }
    return text.toInt();
}

std::optional<double> daysOf(QStringView year, QStringView month, QStringView day, double time)
{
    int fullYear = year.toInt();
    if (year.size() == 2 && year.front().isDigit())
        fullYear += fullYear < 69 ? 2000 : 1900; // As POSIX reads two digits.
    else if (year.size() != 4)
        return {};
    const QDate date(fullYear, monthOf(month), day.toInt());
    return date.isValid() ? std::optional(static_cast<double>(epoch().daysTo(date)) + time) : std::nullopt;
}

/// In days, shifted to UTC where a zone is given.
double timeOf(const QRegularExpressionMatch& match)
{
    int hour = match.capturedView(u"hour").toInt();
    if (const QStringView half = match.capturedView(u"half"); !half.isEmpty())
        hour = hour % 12 + (half.front().toLower() == u'p' ? 12 : 0);
    const int zone = 60 * match.capturedView(u"zoneHour").toInt() + match.capturedView(u"zoneMinute").toInt();
    const int minutes =
        60 * hour + match.capturedView(u"minute").toInt() - (match.capturedView(u"zoneSign") == u"-" ? -zone : zone);
    return (60.0 * minutes + match.capturedView(u"second").toDouble()) / secondsPerDay;
}

} // namespace

std::optional<WrittenDate> parseDate(std::string_view text)
{
    if (text.size() < 6 || text.size() > 50)
        return {};
    static const QRegularExpression pattern(
        R"(^(?<a>\d{1,4}|[A-Za-z]{3,9})(?<mark>[-/. ]) ?(?<b>\d{1,2}|[A-Za-z]{3,9})[.,]?\k<mark>(?<c>\d{1,4}))"
        R"((?:(?:T|,? +)(?<hour>[01]?\d|2[0-4]):(?<minute>[0-5]\d)(?::(?<second>[0-6]\d(?:\.\d+)?))?)"
        R"( ?(?<half>[AaPp][Mm])? ?(?:Z|UTC|(?<zoneSign>[-+])(?<zoneHour>\d\d):?(?<zoneMinute>\d\d)?)?)?$)");
    const QRegularExpressionMatch match = pattern.match(QString::fromUtf8(text));
    if (!match.hasMatch())
        return {};
    const QStringView first = match.capturedView(u"a");
    const QStringView second = match.capturedView(u"b");
    const QStringView third = match.capturedView(u"c");
    const QChar mark = match.capturedView(u"mark").front();
    const double time = timeOf(match);

    std::optional<double> only;
    if (first.front().isLetter()) {
        only = daysOf(third, first, second, time);
    } else if (first.size() == 4) {
        only = mark == u' ' && second.front().isDigit() ? std::nullopt : daysOf(first, second, third, time);
    } else if (second.front().isLetter() || (mark == u'.' && first.size() + second.size() + third.size() >= 6)) {
        only = daysOf(third, second, first, time); // Where points separate the parts, the day comes first.
    } else if (mark == u'/' || mark == u'-') {
        const WrittenDate date{daysOf(third, second, first, time), daysOf(third, first, second, time)};
        return date.dayFirst || date.monthFirst ? std::optional(date) : std::nullopt;
    }
    return only ? std::optional(WrittenDate{only, only}) : std::nullopt;
}

std::string dateText(double days, bool withTime)
{
    const double clamped = std::clamp(days, -719'162.0, 2'932'896.0); // The years 1 to 9999.
    if (!withTime)
        return epoch().addDays(std::llround(clamped)).toString(Qt::ISODate).toStdString();
    const QDateTime moment = QDateTime::fromSecsSinceEpoch(std::llround(clamped * secondsPerDay)).toUTC();
    return moment.toString(u"yyyy-MM-dd HH:mm:ss").toStdString();
}

} // namespace icd
