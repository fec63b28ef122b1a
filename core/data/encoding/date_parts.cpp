#include "core/data/encoding/date_parts.h"

#include "core/base/matrix.h"
#include "core/base/text.h"

#include <algorithm>
#include <chrono>

namespace icd {
namespace {

constexpr std::size_t mostTestedRows = 20'000;
constexpr int mostTestedClasses = 8;

/// One-way analysis of variance of `residuals` [rows, outputs], at a level of about one in a thousand.
bool differsBy(const Matrix& residuals, const std::vector<double>& days, DatePart part)
{
    Matrix sums = Matrix::Zero(24, residuals.cols());
    Eigen::ArrayXf counts = Eigen::ArrayXf::Zero(24);
    for (int row = 0; row < residuals.rows(); ++row) {
        const auto value = static_cast<int>(partOf(days[row], part));
        sums.row(value) += residuals.row(row);
        ++counts[value];
    }
    const auto freedom = static_cast<float>((counts > 0).count() - 1);
    const float between = (sums.rowwise().squaredNorm().array() / counts.max(1)).sum() /
                          (residuals.rowwise().squaredNorm().mean() + 1e-12F);
    return freedom > 0 && between > freedom + 3 * std::sqrt(2 * freedom) + 6;
}

/// Less the mean of the rows within `reach` days.
Matrix withoutTrend(const Matrix& targets, const std::vector<double>& days, double reach)
{
    Matrix residuals = targets;
    Eigen::RowVectorXf sum = Eigen::RowVectorXf::Zero(targets.cols());
    for (int row = 0, first = 0, last = 0; row < targets.rows(); ++row) {
        while (last < targets.rows() && days[last] <= days[row] + reach)
            sum += targets.row(last++);
        while (days[first] < days[row] - reach)
            sum -= targets.row(first++);
        residuals.row(row) -= sum / static_cast<float>(last - first);
    }
    return residuals;
}

} // namespace

double partOf(double days, DatePart part)
{
    if (part == DatePart::Whole || std::isnan(days))
        return days;
    const double exact = roundedDate(days, ValueKind::DateAndTime);
    const std::chrono::sys_days day(std::chrono::days(static_cast<int>(std::floor(exact))));
    if (part == DatePart::Hour)
        return std::floor(24 * (exact - std::floor(exact)) + 1e-5);
    return part == DatePart::Weekday ? std::chrono::weekday(day).iso_encoding() - 1
                                     : unsigned{std::chrono::year_month_day(day).month()};
}

std::string partText(double value, DatePart part)
{
    constexpr std::array weekdays{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
    constexpr std::array months{"January", "February", "March",     "April",   "May",      "June",
                                "July",    "August",   "September", "October", "November", "December"};
    const auto place = static_cast<std::size_t>(std::clamp(std::round(value), 0.0, 23.0));
    return part == DatePart::Hour      ? numberText(place)
           : part == DatePart::Weekday ? weekdays.at(std::min<std::size_t>(place, 6))
                                       : months.at(std::clamp<std::size_t>(place, 1, 12) - 1);
}

double dateWithParts(double days, const std::array<double, 4>& parts, ValueKind kind)
{
    const auto wanted = [&](DatePart part) { return parts.at(static_cast<std::size_t>(part)); };
    const double hour = std::clamp(std::round(wanted(DatePart::Hour)), 0.0, 23.0);
    const double time = std::isnan(hour) ? 0 : hour / 24;
    const double nearest = std::round(days - time);
    for (int tried = 0; tried < 800 && !std::isnan(days); ++tried) {
        const int shift = (tried + 1) / 2 * (tried % 2 == 0 ? 1 : -1);
        const auto differs = [&](DatePart part) {
            return std::abs(partOf(nearest + shift, part) - wanted(part)) > 0.5;
        };
        if (!differs(DatePart::Weekday) && !differs(DatePart::Month))
            return roundedDate(nearest + shift + time, kind);
    }
    return days;
}

std::vector<DatePart> tellingPartsOf(const Column& dates, const Table& table, const std::vector<int>& rows)
{
    std::vector<int> known(rows.begin(),
                           rows.begin() + static_cast<std::ptrdiff_t>(std::min(mostTestedRows, rows.size())));
    std::erase_if(known, [&](int row) { return std::isnan((*dates.numbers)[row]); });
    if (known.size() < 30)
        return {};
    std::ranges::stable_sort(known, {}, [&](int row) { return (*dates.numbers)[row]; });
    std::vector<double> days;
    // A number's band stands for it, which no heavy tail can rule.
    Matrix targets = Matrix::Zero(std::ssize(known), table.isRegression() ? 1 : mostTestedClasses);
    for (const int row : known) {
        const int code = (*table.label().codes)[row];
        targets(std::ssize(days), code % targets.cols()) = table.isRegression() ? static_cast<float>(code) : 1;
        days.push_back((*dates.numbers)[row]);
    }
    std::vector<DatePart> telling;
    const double span = days.back() - days.front();
    for (const auto& [part, period] :
         {std::pair(DatePart::Hour, 1.0), {DatePart::Weekday, 7.0}, {DatePart::Month, 365.0}}) {
        const double reach = std::max(period / 2, 10 * span / static_cast<double>(days.size()));
        if (span > 1.2 * period && differsBy(withoutTrend(targets, days, reach), days, part))
            telling.push_back(part);
    }
    return telling;
}

} // namespace icd
