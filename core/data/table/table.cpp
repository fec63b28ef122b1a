#include "core/data/table/table.h"

#include "core/base/parallel.h"

#include <Eigen/Core>
#include <algorithm>
#include <chrono>

namespace icd {
namespace {

using Moment = std::chrono::sys_seconds;
constexpr double secondsInADay = 86'400;
constexpr std::int64_t lastClockSecond = std::int64_t{100'000} * 3600 - 1; // A duration may have five digits of hours.

Moment momentOf(double days, ValueKind kind)
{
    const double clamped = std::clamp(days, -719'162.0, 2'932'896.0); // The years 1 to 9999.
    return Moment(
        std::chrono::seconds(std::llround((kind == ValueKind::Date ? std::round(clamped) : clamped) * secondsInADay)));
}

} // namespace

std::string Column::cell(int row) const
{
    if (kind == ValueKind::Category)
        return categories[(*codes)[row]];
    return std::isnan((*numbers)[row]) ? "" : withLeadingZeros(quantityText((*numbers)[row], kind), notation.digits);
}

std::string Column::summary() const
{
    if (kind == ValueKind::Category)
        return listed(categories, 4);
    if (missing == std::ssize(*numbers))
        return "";
    const Eigen::Map<const Eigen::ArrayXd> values(numbers->data(), std::ssize(*numbers));
    return fmt::format("{} to {}", quantityText(values.minCoeff<Eigen::PropagateNumbers>(), kind),
                       quantityText(values.maxCoeff<Eigen::PropagateNumbers>(), kind));
}

std::vector<std::string> Table::columnSummaries() const
{
    std::vector<std::string> summaries;
    forEachColumn(
        static_cast<int>(columns.size()), rows, [this](int column) { return columns[column].summary(); },
        [&](int, std::string summary) { summaries.push_back(std::move(summary)); });
    return summaries;
}

std::vector<std::string> Table::columnNames() const
{
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(), &Column::name);
    return names;
}

std::vector<std::string> Table::cells(int row) const
{
    std::vector<std::string> texts(columns.size());
    std::ranges::transform(columns, texts.begin(), [&](const Column& column) { return column.cell(row); });
    return texts;
}

std::vector<int> Table::classSizes() const
{
    std::vector<int> sizes(classes().size());
    for (const int code : *label().codes)
        ++sizes[code];
    return sizes;
}

int Table::countFeatures() const
{
    return static_cast<int>(std::ranges::count_if(columns, [](const Column& column) { return column.isFeature(); }));
}

std::string taskName(Task task)
{
    return task == Task::Regression ? "regression" : "classification";
}

std::string roleName(Role role)
{
    constexpr std::array names{"numeric", "categorical", "label", "ignored"};
    return names.at(static_cast<std::size_t>(role));
}

std::string quantityText(double value, ValueKind kind, int digits)
{
    if (kind == ValueKind::Number)
        return numberText(value, digits);
    const Moment moment = momentOf(value, kind);
    if (kind == ValueKind::Time) {
        const std::int64_t seconds = std::clamp<std::int64_t>(moment.time_since_epoch().count(), 0, lastClockSecond);
        return fmt::format("{:02}:{:02}", seconds / 3600, seconds / 60 % 60) +
               (seconds % 60 == 0 ? "" : fmt::format(":{:02}", seconds % 60));
    }
    const auto midnight = std::chrono::floor<std::chrono::days>(moment);
    const std::chrono::year_month_day date(midnight);
    const std::chrono::hh_mm_ss time(moment - midnight);
    const std::string day =
        fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
    return kind == ValueKind::Date ? day
                                   : fmt::format("{} {:02}:{:02}:{:02}", day, time.hours().count(),
                                                 time.minutes().count(), time.seconds().count());
}

std::string withLeadingZeros(const std::string& text, int digits)
{
    const bool isShort = std::ssize(text) < digits && text.find_first_not_of("0123456789") == std::string::npos;
    return isShort ? std::string(digits - text.size(), '0') + text : text;
}

double roundedDate(double days, ValueKind kind)
{
    const Moment moment = momentOf(days, kind);
    if (kind == ValueKind::Time)
        return static_cast<double>(std::clamp<std::int64_t>(moment.time_since_epoch().count(), 0, lastClockSecond)) /
               secondsInADay;
    const auto midnight = std::chrono::floor<std::chrono::days>(moment);
    return static_cast<double>(midnight.time_since_epoch().count()) +
           static_cast<double>((moment - midnight).count()) / secondsInADay;
}

} // namespace icd
