#include "core/data/table/round_numbers.h"

#include <chrono>
#include <cmath>

namespace icd {
namespace {

constexpr int numberRungs = 32;                                      // Two for each digit.
constexpr std::array clockRungs{86'400.0, 3600.0, 900.0, 60.0, 1.0}; // In seconds.
constexpr int calendarRungs = 2;

/// Grids of values, from the roundest on.
class RoundnessLadder {
public:
    RoundnessLadder(double largest, ValueKind kind)
        : m_kind(kind), m_exponent(static_cast<int>(std::ceil(std::log10(std::clamp(largest, 1e-280, 1e307)))))
    {
    }

    int rungs() const
    {
        return m_kind == ValueKind::Number ? numberRungs : calendarRungs + static_cast<int>(clockRungs.size());
    }

    /// The grid's last value that is not above `value`, and its next.
    std::pair<double, double> around(double value, int rung) const
    {
        if (m_kind == ValueKind::Number)
            return amongNumbers(value, rung);
        if (rung < calendarRungs)
            return amongMonths(value, rung == 0 ? 12 : 1);
        const double share = clockRungs.at(rung - calendarRungs) / clockRungs[0];
        const double steps = std::floor(value / share + 1e-7 / share);
        return {roundedDate(steps * share, m_kind), roundedDate((steps + 1) * share, m_kind)};
    }

private:
    std::pair<double, double> amongNumbers(double value, int rung) const
    {
        const int exponent = m_exponent - (rung + 1) / 2;
        const double power = std::pow(10.0, std::abs(exponent));
        // Dividing gives the very double that the decimal is read as.
        const auto at = [&](double steps) {
            const double units = steps * (rung % 2 == 0 ? 1 : 5);
            return (exponent < 0 ? units / power : units * power) + 0.0;
        };
        const double steps = std::round(value / at(1));
        return at(steps) <= value ? std::pair(at(steps), at(steps + 1)) : std::pair(at(steps - 1), at(steps));
    }

    static std::pair<double, double> amongMonths(double value, int months)
    {
        using namespace std::chrono;
        const year_month_day date{
            sys_days(days(static_cast<int>(std::floor(roundedDate(value, ValueKind::DateAndTime)))))};
        const year_month first = date.year() / (months == 1 ? date.month() : January);
        const auto daysOf = [](year_month start) {
            return static_cast<double>(sys_days(start / 1).time_since_epoch().count());
        };
        return {daysOf(first), daysOf(first + std::chrono::months(months))};
    }

    ValueKind m_kind;
    int m_exponent;
};

} // namespace

double roundestIn(double low, double high, ValueKind kind)
{
    const RoundnessLadder ladder(std::max(std::abs(low), std::abs(high)), kind);
    const double middle = low / 2 + high / 2;
    for (int rung = 0; rung < ladder.rungs() && low < high; ++rung) {
        const auto [below, above] = ladder.around(middle, rung);
        const double nearer = middle - below <= above - middle ? below : above;
        if (nearer >= low && nearer <= high)
            return nearer;
    }
    return kind == ValueKind::Number ? low : roundedDate(low, kind);
}

std::pair<double, double> rounderNeighbours(double value, ValueKind kind)
{
    const RoundnessLadder ladder(10 * std::abs(value), kind);
    std::pair found(std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max());
    for (int rung = 0; rung < ladder.rungs() && ladder.around(value, rung).first != value; ++rung)
        found = ladder.around(value, rung);
    return found;
}

} // namespace icd
