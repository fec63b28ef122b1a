#include "core/data/examples/examples.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/data/interpreting/column_builder.h"
#include "core/data/interpreting/interpret.h"

#include <algorithm>

namespace icd {
namespace {

using std::numbers::pi;
using ExampleRow = std::vector<std::string>;

/// What a shape needs to draw one row. Classes take turns by `row`, so their sizes are exact.
struct Draw {
    Random& random;
    int row;
    double noise;

    std::string blurred(double value, double spread) const
    {
        return numberText(std::round((value + spread * noise * random.normal()) * 1e4) / 1e4 + 0.0, 12);
    }

    ExampleRow point(double x, double y, double spread, int label) const
    {
        return {blurred(x, spread), blurred(y, spread), className(label)};
    }
    static std::string className(int label) { return {static_cast<char>('A' + label)}; }
};

ExampleRow moonAt(const Draw& draw, double lift)
{
    const double angle = draw.random.uniform(0, pi);
    const int label = draw.row % 2;
    return label == 0 ? draw.point(std::cos(angle), lift + std::sin(angle), 0.1, label)
                      : draw.point(1 - std::cos(angle), lift + 0.5 - std::sin(angle), 0.1, label);
}

ExampleRow doubleMoons(const Draw& draw)
{
    return moonAt(draw, draw.row % 4 < 2 ? 0 : 2);
}

ExampleRow moons(const Draw& draw)
{
    return moonAt(draw, 0);
}

ExampleRow circles(const Draw& draw)
{
    const double angle = draw.random.uniform(0, 2 * pi);
    const double radius = draw.row % 2 == 0 ? 1 : 0.5;
    return draw.point(radius * std::cos(angle), radius * std::sin(angle), 0.08, draw.row % 2);
}

ExampleRow spirals(const Draw& draw)
{
    const double radius = std::sqrt(draw.random.uniform(0.01, 1));
    const double angle = 2.2 * pi * radius + pi * (draw.row % 2);
    return draw.point(radius * std::cos(angle), radius * std::sin(angle), 0.05, draw.row % 2);
}

ExampleRow squares(const Draw& draw, int side)
{
    const int square = draw.row % (side * side);
    const int column = square % side;
    const int line = square / side;
    const double x = column + draw.random.uniform(0.08, 0.92);
    return draw.point(x - side / 2.0, line + draw.random.uniform(0.08, 0.92) - side / 2.0, 0.05, (column + line) % 2);
}

ExampleRow blobs(const Draw& draw)
{
    const int label = draw.row % 10;
    const double angle = label * pi * (3 - std::sqrt(5.0)); // A sunflower's seeds are evenly spaced.
    const double radius = std::sqrt(label + 0.5);
    return draw.point(radius * std::cos(angle), radius * std::sin(angle), 0.35, label);
}

ExampleRow imbalanced(const Draw& draw)
{
    if (draw.row % 20 == 0)
        return draw.point(2.1, 1.6, 0.3, 2);
    return draw.row % 20 < 4 ? draw.point(-2.2, 1.2, 0.45, 1) : draw.point(0, 0, 0.9, 0);
}

ExampleRow bands(const Draw& draw)
{
    const int band = draw.row % 5;
    return {draw.blurred(band + draw.random.uniform(0.2, 0.8), 0.15), Draw::className(band % 3)};
}

/// An invented orchard: two hidden causes drive most columns and the grade, and one column is pure noise.
ExampleRow orchard(const Draw& draw)
{
    const double ripeness = draw.random.normal();
    const double size = draw.random.normal();
    const int variety = draw.random.below(4);
    const bool netted = draw.random.chance(0.4);
    const double merit = size - ripeness * ripeness + std::array{0.9, -0.6, 0.3, -0.6}[variety] + (netted ? 0.8 : 0) +
                         0.3 * draw.noise * draw.random.normal();
    return {draw.blurred(160 + 25 * size, 5),
            draw.blurred(72 + 5 * size + variety, 1.5),
            draw.blurred(12 + 1.5 * ripeness, 0.3),
            draw.blurred(3.5 + 0.15 * ripeness, 0.06),
            draw.random.chance(0.03) ? "" : draw.blurred(70 - 8 * ripeness + 2 * size, 3),
            draw.blurred(140 + 9 * ripeness, 6),
            draw.blurred(draw.random.uniform(100, 400), 1),
            std::array{"amber", "crimson", "russet", "striped"}[variety],
            netted ? "yes" : "no",
            merit > 0.4    ? "premium"
            : merit > -1.2 ? "standard"
                           : "juice"};
}

constexpr int signSide = 8;

/// A ring, a cross, an angle or a pair of bars, of any size and slant and a little off centre, in 17 shades.
ExampleRow sign(const Draw& draw)
{
    const int label = draw.row % 4;
    const double size = draw.random.uniform(2, 3);
    const double slant = 0.25 * draw.random.normal();
    const double middleX = (signSide - 1) / 2.0 + 0.45 * draw.random.normal();
    const double middleY = (signSide - 1) / 2.0 + 0.45 * draw.random.normal();
    ExampleRow cells;
    for (int line = 0; line < signSide; ++line) {
        for (int column = 0; column < signSide; ++column) {
            const double x = std::abs((column - middleX) * std::cos(slant) + (line - middleY) * std::sin(slant));
            const double y = (line - middleY) * std::cos(slant) - (column - middleX) * std::sin(slant);
            const double overshoot = std::max(0.0, std::max(x, std::abs(y)) - size);
            const std::array offStroke{std::hypot(x, y) - size, std::min(x, std::abs(y)), (2 * x - size - y) / 2.2,
                                       x - 0.7 * size};
            const double ink = std::exp(-std::pow(std::hypot(offStroke.at(label), overshoot), 2));
            cells.push_back(
                numberText(std::clamp(std::lround(16 * ink + 1.5 * draw.noise * draw.random.normal()), 0L, 16L)));
        }
    }
    cells.emplace_back(std::array{"ring", "cross", "angle", "bars"}.at(label));
    return cells;
}

ExampleRow signHeader()
{
    ExampleRow header;
    for (int pixel = 1; pixel <= signSide * signSide; ++pixel)
        header.push_back(fmt::format("pixel{}", pixel));
    header.emplace_back("class");
    return header;
}

ExampleRow sineWave(const Draw& draw)
{
    const double x = draw.random.uniform(0, 3 * pi);
    return {draw.blurred(x, 0), draw.blurred(std::sin(x), 0.1 + 0.015 * x)};
}

ExampleRow hillAndHollow(const Draw& draw)
{
    const double x = draw.random.uniform(-2, 2);
    const double y = draw.random.uniform(-2, 2);
    const auto bump = [&](double across, double up) {
        return std::exp(-std::pow(x - across, 2) - std::pow(y - up, 2));
    };
    return {draw.blurred(x, 0), draw.blurred(y, 0),
            draw.blurred(300 + 200 * bump(-0.8, 0.6) - 120 * bump(0.9, -0.5) + 15 * x, 10)};
}

ExampleRow flat(const Draw& draw)
{
    Random& random = draw.random;
    const int district = random.below(4);
    const double area = std::round(70 * std::exp(0.4 * random.normal()));
    const double rooms = std::max(1.0, std::round(area / 28 + 0.5 * random.normal()));
    const double age = std::round(random.uniform(0, 120));
    const int floor = random.below(7);
    const bool hasLift = random.chance(age < 50 ? 0.8 : 0.25);
    const double charm =
        0.3 * std::pow((age - 55) / 60, 2) + (hasLift ? 0.02 : -0.04) * floor; // New and old both have it.
    const double rent =
        std::array{19, 13, 10, 8}.at(district) * area * std::exp(charm + 0.12 * draw.noise * random.normal());
    return {numberText(area),
            numberText(rooms),
            numberText(age),
            numberText(floor),
            hasLift ? "yes" : "no",
            std::array{"centre", "riverside", "suburb", "outskirts"}.at(district),
            numberText(std::round(rent))};
}

struct Generator {
    Example example;
    ExampleRow (*drawRow)(const Draw&);
    ExampleRow header = {"x", "y", "class"};
};

const std::vector<Generator>& generators()
{
    static const std::vector<Generator> all{
        {{"double-moons", "Double moons", "Two pairs of moons, as in the paper's Figure 1."}, doubleMoons},
        {{"moons", "Moons", "Two interlocking arcs."}, moons},
        {{"circles", "Circles", "One ring inside another."}, circles},
        {{"spirals", "Spirals", "Two arms that wind around each other."}, spirals},
        {{"checkerboard", "Checkerboard", "Sixteen squares: a hard task for sixteen points."},
         [](const Draw& draw) { return squares(draw, 4); }},
        {{"xor", "XOR", "Neither column says anything alone."}, [](const Draw& draw) { return squares(draw, 2); }},
        {{"blobs", "Ten blobs", "As many classes as TabPFN takes."}, blobs},
        {{"imbalanced", "Imbalanced", "Classes of 80, 15 and 5 rows in a hundred."}, imbalanced},
        {{"bands", "One feature", "Three classes along a line."}, bands, {"x", "class"}},
        {{"orchard", "Wide table", "An invented orchard, with numbers, categories and gaps."},
         orchard,
         {"weight_g", "diameter_mm", "sugar_brix", "ph", "firmness_n", "days_on_tree", "altitude_m", "variety",
          "netted", "class"}},
        {{"signs", "Pictures", "Four signs of 8 × 8 pixels. The Points view shows what is learnt."},
         sign,
         signHeader()},
        {{"sine", "Sine wave", "Regression: a curve whose noise grows to the right."}, sineWave, {"x", "y"}},
        {{"hills", "Hill and hollow", "Regression: a height over two columns."}, hillAndHollow, {"x", "y", "height"}},
        {{"rents", "Rents", "Regression: invented flats, with a skewed label."},
         flat,
         {"area_m2", "rooms", "age_years", "floor", "lift", "district", "rent"}},
    };
    return all;
}

} // namespace

std::span<const Example> examples()
{
    static const std::vector<Example> all = [] {
        std::vector<Example> described(generators().size());
        std::ranges::transform(generators(), described.begin(), &Generator::example);
        return described;
    }();
    return all;
}

Table makeExample(std::string_view name, const ExampleSettings& settings)
{
    const auto found =
        std::ranges::find(generators(), name, [](const Generator& generator) { return generator.example.name; });
    if (found == generators().end()) {
        ExampleRow names;
        for (const Example& example : examples())
            names.emplace_back(example.name);
        throw InputError("unknown-example", fmt::format("There is no example called {}", inQuotes(name)),
                         fmt::format("choose from {}", listed(names, names.size())));
    }
    Random random(settings.seed, Stream::Shapes);
    const Sheet sheet = makeSheet(std::string(found->example.title), found->header, settings.rows,
                                  [&](int row) { return found->drawRow({random, row, settings.noise}); });
    const std::string& label = found->header.back();
    Table table =
        interpret(sheet, {.label = label, .task = label == "class" ? Task::Classification : Task::Regression});
    table.isMadeUp = true;
    return table;
}

} // namespace icd
