#include "core/compare/benchmark/trend_svg.h"

namespace icd {
namespace {

/// From values to pixels along one axis, with a margin around the values.
class SvgAxis {
public:
    SvgAxis(const std::vector<double>& values, double leastMargin, double firstPixel, double lastPixel)
        : m_firstPixel(firstPixel), m_lastPixel(lastPixel)
    {
        const auto [least, most] = std::ranges::minmax(values);
        const double margin = std::max(leastMargin, 0.06 * (most - least));
        low = least - margin;
        high = most + margin;
    }

    double operator()(double value) const
    {
        return std::round(10 * std::lerp(m_firstPixel, m_lastPixel, (value - low) / (high - low))) / 10;
    }

    double low = 0;
    double high = 0;

private:
    double m_firstPixel;
    double m_lastPixel;
};

std::string svgLine(double x1, double y1, double x2, double y2, const std::string& colour, double width = 1)
{
    return fmt::format("<path d='M{} {}L{} {}' stroke='{}' stroke-width='{}'/>\n", x1, y1, x2, y2, colour, width);
}

std::string svgText(double x, double y, const std::string& text, const std::string& anchor, int degrees = 0)
{
    return fmt::format("<text transform='translate({} {}) rotate({})' text-anchor='{}'>{}</text>\n", x, y, degrees,
                       anchor, text);
}

/// A circle for the first trend and a square for the second, in the window's first two colours.
std::string svgMark(double x, double y, bool isFirst, const std::string& colour)
{
    return fmt::format("<rect x='{}' y='{}' width='8' height='8' rx='{}' fill='{}'/>\n", x - 4, y - 4, isFirst ? 4 : 0,
                       colour);
}

std::string svgGrid(const SvgAxis& x, const SvgAxis& y)
{
    std::string svg;
    for (int power = 0; power < 10; ++power) {
        for (const int digit : {1, 2, 5}) {
            const double place = power + std::log10(digit);
            if (place >= x.low && place <= x.high)
                svg += svgLine(x(place), y(y.low), x(place), y(y.high), "#ddd") +
                       svgText(x(place), y(y.low) + 18, numberText(digit * std::pow(10, power), 1), "middle");
        }
    }
    const double unit = std::pow(10, std::floor(std::log10(y.high - y.low)));
    const double spacing = unit / (y.high - y.low < 2 * unit ? 5 : y.high - y.low < 4 * unit ? 2 : 1);
    for (auto tick = std::lround(std::ceil(y.low / spacing)); tick * spacing <= y.high; ++tick)
        svg += svgLine(x(x.low), y(tick * spacing), x(x.high), y(tick * spacing), tick == 0 ? "#555" : "#ddd") +
               svgText(x(x.low) - 8, y(tick * spacing) + 4, numberText(tick * spacing, 3), "end");
    return svg + svgText(x((x.low + x.high) / 2), y(y.low) + 40, trendAxisAcross, "middle") +
           svgText(18, y((y.low + y.high) / 2), trendAxisUp, "middle", -90);
}

} // namespace

std::string trendSvg(const std::vector<Trend>& trends)
{
    std::vector<double> across;
    std::vector<double> up{0};
    for (const Trend& trend : trends) {
        across.insert(across.end(), trend.logRows.begin(), trend.logRows.end());
        up.insert(up.end(), trend.logRatios.begin(), trend.logRatios.end());
    }
    const SvgAxis x(across, 0.2, 80, 700);
    const SvgAxis y(up, 0.005, 390, 60);
    std::string svg =
        "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='440' font-family='sans-serif' font-size='13'>\n"
        "<rect width='720' height='440' fill='white'/>\n" +
        svgGrid(x, y);
    for (const Trend& trend : trends) {
        const bool isFirst = &trend == trends.data();
        const std::string colour = isFirst ? "#0072b2" : "#d55e00";
        const double legend = isFirst ? 20 : 40;
        svg += svgMark(86, legend, isFirst, colour) + svgText(98, legend + 4, trend.caption(), "start");
        for (std::size_t table = 0; table < trend.logRows.size(); ++table)
            svg += svgMark(x(trend.logRows[table]), y(trend.logRatios[table]), isFirst, colour);
        const auto [first, last] = std::ranges::minmax(trend.logRows);
        if (!std::isnan(trend.line.slope))
            svg += svgLine(x(first), y(trend.line.at(first)), x(last), y(trend.line.at(last)), colour, 2);
    }
    return svg + "</svg>\n";
}

} // namespace icd
