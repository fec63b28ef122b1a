#include "core/findings/html.h"

namespace icd {

namespace {

constexpr double reportLetterWidth = 5.6; // In pixels, on average.

constexpr const char* reportStyle = R"(
:root { color-scheme: light; --ink: #16181d; --faint: #5d6470; --rule: #e2e4e9; --accent: #5b4bc4; }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { max-width: 1000px; margin: 0 auto; padding: 40px 24px; background: #fff; color: var(--ink);
  font: 14px/1.45 Roboto, system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 28px; line-height: 1.2; margin: 0 0 4px; }
h2 { font-size: 18px; margin: 32px 0 4px; padding-top: 16px; border-top: 1px solid var(--rule); break-after: avoid; }
p { margin: 4px 0 10px; }
.verdict { font-size: 17px; margin: 18px 0 8px; padding-left: 14px; border-left: 4px solid var(--accent); }
.key, dt, th { color: var(--faint); }
.key { font-size: 13px; break-after: avoid; }
.scroll { overflow-x: auto; margin: 8px 0 16px; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; width: 100%; }
th, td { padding: 3px 8px; text-align: left; white-space: nowrap; max-width: 26em; overflow: hidden; text-overflow: ellipsis; }
th { font-weight: 500; border-bottom: 1px solid var(--faint); }
td { border-bottom: 1px solid var(--rule); }
table:has(th:only-child) { width: auto; }
.wide td, .wide th { max-width: 9em; }
.number { text-align: right; }
.bar { min-width: 64px; }
tr, svg, dl { break-inside: avoid; }
svg { max-width: 100%; height: auto; margin: 8px 14px 8px 0; font-size: 11px; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 20px; margin: 8px 0; }
dd { margin: 0; }
@page { margin: 14mm; }
@media print { body { padding: 0; zoom: 0.7; max-width: none; } .scroll { overflow: visible; } }
)";

std::string cssColourOf(const Ink& ink)
{
    const std::uint32_t rgb =
        std::array<std::uint32_t, 4>{0x16181d, 0x5d6470, 0x5b4bc4, lightColours.at(ink.label % lightColours.size())}.at(
            ink.role);
    return fmt::format("#{:06x}{:02x}", rgb, std::lround(255 * ink.opacity));
}

std::string htmlCell(const FindingCell& cell)
{
    const auto colour = [&](float opacity) {
        return cssColourOf(cell.colour < 0 ? Ink{Ink::Faint, opacity} : Ink::ofClass(cell.colour, opacity));
    };
    std::string style;
    if (cell.bar)
        style = fmt::format(R"( style="background:linear-gradient({0},{0}) 0 50%/{1:.0f}% 70% no-repeat")",
                            colour(0.3F), 100 * *cell.bar);
    else if (cell.shade > 0)
        style = fmt::format(R"( style="background:{}")", colour(0.5F * cell.shade));
    return fmt::format(R"(<td class="{}{}"{}>{}</td>)", cell.number ? "number" : "", cell.bar ? " bar" : "", style,
                       escapedHtml(cell.text));
}

std::string svgWords(const Diagram::Words& words)
{
    const Diagram::Area& area = words.area;
    const auto side = static_cast<std::size_t>(words.side);
    const auto letters =
        static_cast<std::size_t>(std::max(3.0, area.width / reportLetterWidth / (words.isTitle ? 1.25 : 1)));
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}"{}>{}</text>)",
                       area.left + area.width * static_cast<double>(side) / 2, area.top + area.height / 2 + 4,
                       std::array{"start", "middle", "end"}.at(side),
                       cssColourOf({words.isTitle ? Ink::Plain : Ink::Faint}),
                       words.isTitle ? R"( font-size="13" font-weight="600")" : "",
                       escapedHtml(words.side == Diagram::Side::Right ? words.text : printable(words.text, letters)));
}

} // namespace

std::string escapedHtml(std::string_view text)
{
    std::string escaped;
    for (const char letter : text)
        escaped += std::string_view("<>&\"'").find(letter) == std::string_view::npos
                       ? std::string(1, letter)
                       : fmt::format("&#{};", static_cast<int>(letter));
    return escaped;
}

std::string htmlElement(std::string_view tag, std::string_view text)
{
    return fmt::format("<{}>{}</{}>\n", tag, escapedHtml(text), tag.substr(0, tag.find(' ')));
}

std::string htmlTable(const FindingTable& table, const std::vector<int>& rows, int mostColumns)
{
    const int columns = std::min(mostColumns, static_cast<int>(table.headings.size()));
    std::string html = fmt::format("<div class=scroll><table{}><thead><tr>", columns > 10 ? " class=wide" : "");
    for (int column = 0; column < columns; ++column)
        html += htmlElement(!rows.empty() && table.cellAt(rows[0], column).number ? "th class=number" : "th",
                            table.headings[column]);
    html += "</tr></thead>\n";
    for (const int row : rows) {
        html += "<tr>";
        for (int column = 0; column < columns; ++column)
            html += htmlCell(table.cellAt(row, column));
        html += "</tr>\n";
    }
    return html + "</table></div>\n";
}

std::string htmlList(const std::vector<std::pair<std::string, std::string>>& entries)
{
    std::string html = "<dl>\n";
    for (const auto& [name, value] : entries)
        html += htmlElement("dt", name) + htmlElement("dd", value);
    return html + "</dl>\n";
}

std::string svgOf(const Diagram& diagram)
{
    std::string svg = fmt::format(R"(<svg role="img" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}">)",
                                  diagram.width, diagram.height);
    const auto placed = [](const Diagram::Area& area) {
        return fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", area.left, area.top, area.width,
                           area.height);
    };
    for (const Diagram::Patch& patch : diagram.patches)
        svg += fmt::format(R"(<rect {} fill="{}"/>)", placed(patch.area), cssColourOf(patch.ink));
    for (const Diagram::Stroke& stroke : diagram.strokes) {
        std::string corners;
        for (const Eigen::Vector2d& corner : stroke.corners)
            corners += fmt::format("{:.1f},{:.1f} ", corner.x(), corner.y());
        svg +=
            fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round"/>)",
                        corners, cssColourOf(stroke.ink), stroke.width);
    }
    for (const Diagram::Disc& disc : diagram.discs)
        svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}"/>)", disc.centre.x(), disc.centre.y(),
                           disc.radius, cssColourOf(disc.ink));
    for (const Diagram::Words& words : diagram.words)
        svg += svgWords(words);
    for (const Diagram::Spot& spot : diagram.spots)
        svg +=
            fmt::format(R"(<rect {} fill="transparent">{}</rect>)", placed(spot.area), htmlElement("title", spot.text));
    return svg + "</svg>\n";
}

std::string htmlPage(std::string_view title, const std::string& body)
{
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="ICD Explorer {}">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{}<style>{}</style>
{}</html>
)",
                       ICD_VERSION, htmlElement("title", title), reportStyle, body);
}

} // namespace icd
