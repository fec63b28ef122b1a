#include "core/pipeline/onnx/date_graph.h"

namespace icd::onnx {
namespace {

/// One way to write a date, whose numbers are followed by any hours, minutes and seconds.
struct DateForm {
    std::string pattern;
    std::string separators;
    std::string example;                  ///< Stands in for the cells that are in another form.
    std::array<int, 3> yearMonthDay = {}; ///< Places among the numbers. All 0 for a time of day.
};

std::vector<DateForm> formsOf(const FeatureEncoding& feature)
{
    const std::string day = "(0?[1-9]|[12][0-9]|3[01])";
    const std::string month = "(0?[1-9]|1[0-2])";
    const std::string time = "([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\\.[0-9]+)?)?";
    if (feature.kind == ValueKind::Time)
        return {{"[0-9]{1,5}" + time.substr(time.find(':')), ":", "0:00"}};
    std::vector<DateForm> forms{
        {fmt::format("[0-9]{{4}}[-/]{}([-/]{}([ T]{}Z?)?)?", month, day, time), "-/ T:Z", "1970-1-1", {0, 1, 2}}};
    const auto add = [&](const std::string& separators, const std::string& clock, const std::string& example,
                         bool isDayFirst) {
        const std::string between = fmt::format("[{}]", separators);
        forms.push_back({fmt::format("{}{}{}{}([0-9]{{2}}){{1,2}}( {})?", isDayFirst ? day : month, between,
                                     isDayFirst ? month : day, between, clock),
                         separators + " :",
                         example,
                         {2, isDayFirst ? 1 : 0, isDayFirst ? 0 : 1}});
    };
    if (feature.notation.dateOrder) // Only points tell the order by themselves.
        add("-/", time, "1/1/1970", feature.notation.dateOrder == DateOrder::DayFirst);
    add(".", time.substr(0, time.find("(\\.")) + ")?", "1.1.1970", true); // A point there cannot also start a fraction.
    return forms;
}

/// The first six numbers in each text, with 0 for those that it lacks.
std::vector<Value> numbersIn(const Value& texts, const std::string& separators)
{
    Graph& graph = *texts.graph;
    Value pieces = texts;
    for (const char separator : separators)
        pieces = pieces.then("StringSplit", {}, {{"delimiter", std::string(1, separator)}}).with("Reshape", {{0, -1}});
    // Splitting pads with empty pieces, so a number's place is found by counting the others.
    const Value isEmpty = pieces.then("Equal", {graph.constant(Texts{""}, {})});
    const Value numbers = where(isEmpty, graph.constant(Texts{"0"}, {}), pieces).as(Type::Double);
    const Value places = isEmpty.then("Not").as(Type::Integer).with("CumSum", 1);
    std::vector<Value> found;
    for (int place = 1; place <= 6; ++place)
        found.push_back((numbers * places.with("Equal", place).as(Type::Double))
                            .with("ReduceSum", {{1}}, {{"keepdims", std::int64_t{0}}}));
    return found;
}

Value flooredShare(const Value& value, double divisor)
{
    return value.with("Div", divisor).then("Floor");
}

/// With years that start in March, so that a leap day comes last.
Value daysSince1970(Value year, const Value& month, const Value& day, int firstYear)
{
    const Value centuries = flooredShare(year.scalar(firstYear + 99) - year, 100);
    year = where(year.with("Less", 100), year + centuries.with("Mul", 100), year);
    const Value isEarly = month.with("Less", 3).as(Type::Double);
    year = year - isEarly;
    const Value monthsSinceMarch = month.with("Sub", 3) + isEarly.with("Mul", 12);
    return year.with("Mul", 365) + flooredShare(year, 4) - flooredShare(year, 100) + flooredShare(year, 400) +
           flooredShare(monthsSinceMarch.with("Mul", 153).with("Add", 2), 5) + day.with("Sub", 719'469);
}

} // namespace

Value partOf(const Value& days, DatePart part)
{
    const Value whole = days.with("Add", 1e-6).then("Floor");
    if (part == DatePart::Hour)
        return (days - whole).with("Mul", 24).with("Add", 1e-4).then("Floor");
    if (part == DatePart::Weekday)
        return whole.with("Add", 3) - flooredShare(whole.with("Add", 3), 7).with("Mul", 7);
    // Through the day of a 400-year era, and of a year that starts in March.
    const Value shifted = whole.with("Add", 719'468);
    const Value ofEra = shifted - flooredShare(shifted, 146'097).with("Mul", 146'097);
    const Value year = flooredShare(
        ofEra - flooredShare(ofEra, 1460) + flooredShare(ofEra, 36'524) - flooredShare(ofEra, 146'096), 365);
    const Value ofYear = ofEra - year.with("Mul", 365) - flooredShare(year, 4) + flooredShare(year, 100);
    const Value sinceMarch = flooredShare(ofYear.with("Mul", 5).with("Add", 2), 153);
    return where(sinceMarch.with("Less", 10), sinceMarch.with("Add", 3), sinceMarch.with("Sub", 9));
}

Value daysOf(const Value& texts, const std::string& name, const Value& isMissing, const FeatureEncoding& feature)
{
    Graph& graph = *texts.graph;
    Value days = graph.constant(std::vector{std::nan("")}, {});
    Value isKnown = isMissing;
    for (const DateForm& form : formsOf(feature)) {
        const Value matches = texts.then("RegexFullMatch", {}, {{"pattern", form.pattern}});
        const std::vector<Value> numbers =
            numbersIn(where(matches, texts, graph.constant(Texts{form.example}, {})), form.separators);
        const int hour = feature.kind == ValueKind::Time ? 0 : 3;
        Value own =
            numbers[hour].with("Div", 24) + numbers[hour + 1].with("Div", 1440) + numbers[hour + 2].with("Div", 86'400);
        if (const auto [year, month, day] = form.yearMonthDay; hour > 0)
            own = own +
                  daysSince1970(numbers[year], numbers[month], numbers[day].with("Max", 1), feature.notation.firstYear);
        days = where(matches, own, days);
        isKnown = isKnown.then("Or", {matches});
    }
    // ONNX has no operator to raise an error with, but an index out of range does.
    const Value zeros =
        graph.add("Gather", {graph.constant(std::vector{0.0}, {1}), isKnown.then("Not").as(Type::Integer)}, {},
                  fmt::format("Write the column {} as {}", name,
                              feature.kind == ValueKind::Time ? "23:59:00" : "2031-12-31 23:59:00"));
    return where(isMissing, days.scalar(std::nan("")), days + zeros);
}

} // namespace icd::onnx
