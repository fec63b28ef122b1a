#include "core/findings/diagram.h"

#include "core/base/metrics/uncertainty.h"
#include "core/findings/finding_table.h"
#include "core/pipeline/explain/effects.h"

namespace icd {

namespace {

constexpr std::size_t mostPicturedCategories = 7;
constexpr std::size_t mostPicturedClasses = 4;
constexpr double letterWidth = 0.42; // In lines, on average.

/// The part of a diagram between its axes.
struct PlotArea : Diagram::Area {
    double low = 0;
    double high = 1;
    double step = 0.5;

    double yOf(double value) const { return top + height * (high - std::clamp(value, low, high)) / (high - low); }
    double bottom() const { return top + height; }
    double xOf(double value) const { return left + width * (std::clamp(value, low, high) - low) / (high - low); }

    /// Widens the range to round numbers, with two to four steps.
    void cover(double least, double greatest)
    {
        const double span = std::max(greatest - least, 1e-9);
        const double unit = std::pow(10.0, std::floor(std::log10(span / 4)));
        for (const double factor : {1.0, 2.0, 2.5, 5.0, 10.0, 20.0}) {
            step = unit * factor;
            low = step * std::floor(least / step + 1e-6);
            high = std::max(low + step, step * std::ceil(greatest / step - 1e-6));
            if (high - low < 4.5 * step)
                break;
        }
    }

    void drawGrid(Diagram& diagram, double line, const std::function<std::string(double)>& textOf) const
    {
        for (int tick = 0; tick <= std::lround((high - low) / step); ++tick) {
            const double y = yOf(low + tick * step);
            diagram.strokes.push_back({{{left, y}, {left + width, y}}, {Ink::Faint, 0.2F}});
            diagram.words.push_back(
                {{0, y - line / 2, left - 4, line}, textOf(low + tick * step), Diagram::Side::Right});
        }
    }

    /// The same for values that run across. Only the ends are named.
    void drawUprightGrid(Diagram& diagram, double line, const std::function<std::string(double)>& textOf) const
    {
        for (int tick = 0; tick <= std::lround((high - low) / step); ++tick)
            diagram.strokes.push_back(
                {{{xOf(low + tick * step), top}, {xOf(low + tick * step), bottom()}}, {Ink::Faint, 0.2F}});
        diagram.words.push_back({{left, bottom() + 0.2 * line, width / 2, line}, textOf(low), Diagram::Side::Left});
        diagram.words.push_back({{left, bottom() + 0.2 * line, width, line}, textOf(high), Diagram::Side::Right});
    }
};

std::string shareText(double share)
{
    return numberText(100 * share, 3) + "%";
}

/// From left to right: numbers in their order, and then the commonest other bins by their effect.
std::vector<int> picturedBins(const Findings& findings, int rank)
{
    const EffectCurve& curve = findings.curves[rank];
    const int rising = findings.ranked[rank].binning.rising;
    std::vector<int> bins =
        largestOf({curve.rows.begin(), curve.rows.end()}, rising > 0 ? curve.rows.size() : mostPicturedCategories);
    std::erase_if(bins, [&](int bin) { return std::isnan(curve.effect(bin, 0)); });
    const int output = picturedOutputs(findings)[0];
    std::ranges::sort(bins, {}, [&](int bin) { return std::pair(rising > 0 ? 0 : curve.effect(bin, output), bin); });
    return bins;
}

/// In lines: the width of the names of a curve that lies on its side, since they would not fit under it. Otherwise 0.
double widthOfNames(const Binning& binning, const std::vector<int>& bins)
{
    std::size_t letters = 0;
    for (const int bin : bins)
        letters = std::max(letters, binning.bins[bin].name.size());
    const double width = letterWidth * static_cast<double>(letters) + 0.6;
    return binning.rising > 0 || width * static_cast<double>(bins.size()) < 9 ? 0 : std::min(width, 8.0);
}

class EffectDrawer {
public:
    EffectDrawer(const Findings& findings, int rank, const std::vector<EffectCurve>& among, const DiagramRoom& room)
        : m_findings(findings), m_encoding(findings.data->encoding), m_binning(findings.ranked[rank].binning),
          m_whole(findings.curves[rank]), m_shown(among.empty() ? m_whole : among[rank]),
          m_bins(picturedBins(findings, rank)), m_outputs(picturedOutputs(findings)), m_line(room.line),
          m_names(m_line * widthOfNames(m_binning, m_bins)), m_diagram{room.width, room.height}
    {
        fitScale(among);
        const double margin =
            m_line * (0.6 + letterWidth * static_cast<double>(
                                              std::max({tickText(m_plot.high).size() + 1, tickText(m_plot.low).size(),
                                                        tickText(m_plot.high - m_plot.step).size()})));
        static_cast<Diagram::Area&>(m_plot) = {margin, 2 * m_line, room.width - margin - 0.5 * m_line,
                                               std::max(1.0, room.height - 4.4 * m_line)};
        if (isSideways())
            static_cast<Diagram::Area&>(m_plot) = {m_names + 6, 1.7 * m_line, room.width - m_names - 6 - 0.5 * m_line,
                                                   std::max(1.0, room.height - 3.1 * m_line)};
        m_slot = (isSideways() ? m_plot.height : m_plot.width) / std::max(1.0, static_cast<double>(m_bins.size()));
        m_diagram.words.push_back(
            {{0, 0, room.width - 3 * m_line, 1.3 * m_line}, m_binning.title, Diagram::Side::Left, true});
        m_diagram.words.push_back({{room.width - 3.5 * m_line, 0, 3 * m_line, 1.3 * m_line},
                                   decimalText(100 * findings.ranked[rank].importance, 0) + "%",
                                   Diagram::Side::Right});
        (m_plot.*(isSideways() ? &PlotArea::drawUprightGrid : &PlotArea::drawGrid))(
            m_diagram, m_line, [this](double value) { return tickText(value); });
    }

    Diagram drawn()
    {
        for (int slot = 0; slot < std::ssize(m_bins); ++slot) {
            drawRows(slot);
            drawName(slot);
            const Diagram::Area strip =
                isSideways() ? Diagram::Area{0, startOf(slot), m_diagram.width, m_slot}
                             : Diagram::Area{startOf(slot), 1.6 * m_line, m_slot, m_diagram.height - 1.6 * m_line};
            m_diagram.spots.push_back({strip, m_bins[slot], tipOf(m_bins[slot])});
        }
        for (const int output : m_outputs) {
            const Ink own = Ink::ofClass(colourOfOutput(m_encoding, output));
            if (&m_shown != &m_whole)
                drawEffect(m_whole, output, {Ink::Faint, 0.4F});
            drawEffect(m_shown, output, own);
            drawRealRates(output, m_outputs.size() > 1 ? own : Ink{Ink::Plain, 0.85F});
        }
        return m_diagram;
    }

private:
    double inUnits(double value) const
    {
        return m_encoding.label ? m_encoding.label->decode(static_cast<float>(value)) : value;
    }
    bool isSideways() const { return m_names > 0; }
    double startOf(int slot) const { return (isSideways() ? m_plot.top : m_plot.left) + slot * m_slot; }
    double middleOf(int slot) const { return startOf(slot) + m_slot / 2; }
    Eigen::Vector2d placeOf(double amongSlots, double value) const
    {
        return isSideways() ? Eigen::Vector2d(m_plot.xOf(inUnits(value)), amongSlots)
                            : Eigen::Vector2d(amongSlots, m_plot.yOf(inUnits(value)));
    }

    std::string tickText(double value) const
    {
        const std::optional<FeatureEncoding>& label = m_encoding.label;
        return !label                             ? shareText(value)
               : label->kind == ValueKind::Number ? numberText(value, 6)
                                                  : quantityText(value, label->kind);
    }

    void fitScale(const std::vector<EffectCurve>& among)
    {
        double least = m_encoding.isRegression() ? std::numeric_limits<double>::max() : 0;
        double greatest = std::numeric_limits<double>::lowest();
        for (int rank = 0; rank < m_findings.importantFeatures(); ++rank) {
            const EffectCurve& curve = among.empty() ? m_findings.curves[rank] : among[rank];
            const std::vector<int> bins = picturedBins(m_findings, rank);
            for (const Matrix* values : {&curve.effect, &curve.real, &m_findings.curves[rank].effect}) {
                for (const float value : Matrix((*values)(bins, m_outputs)).reshaped().eval())
                    std::tie(least, greatest) =
                        std::pair(std::fmin(least, inUnits(value)), std::fmax(greatest, inUnits(value)));
            }
        }
        if (greatest > least)
            m_plot.cover(least, greatest);
    }

    void drawRows(int slot)
    {
        const auto bar = [&](const EffectCurve& curve, Ink ink) {
            const double share = curve.rows[m_bins[slot]] / m_whole.rows.maxCoeff();
            const double height = 0.8 * m_line * share;
            m_diagram.patches.push_back(
                {isSideways()
                     ? Diagram::Area{0, middleOf(slot) - 0.5 * m_line, m_names * share, m_line}
                     : Diagram::Area{startOf(slot) + 1, m_plot.bottom() + 1.1 * m_line - height, m_slot - 2, height},
                 ink});
        };
        bar(m_whole, {Ink::Faint, isSideways() ? 0.15F : 0.3F});
        if (&m_shown != &m_whole)
            bar(m_shown, {Ink::Accent, isSideways() ? 0.3F : 1});
    }

    /// A bin of one value has its name under it, and ranges have their ends between them, as far as those fit.
    void drawName(int slot)
    {
        const Binning::Bin& bin = m_binning.bins[m_bins[slot]];
        const double top = m_plot.bottom() + 1.2 * m_line;
        const auto isOneValue = [&](const Binning::Bin& own) { return own.isOneValue; };
        const bool hasRanges =
            2 * std::count_if(m_binning.bins.begin(), m_binning.bins.begin() + m_binning.rising, isOneValue) <
            m_binning.rising;
        if (isSideways()) {
            m_diagram.words.push_back({{3, startOf(slot), m_names - 3, m_slot}, bin.name, Diagram::Side::Left});
            return;
        }
        if (m_binning.rising == 0) {
            m_diagram.words.push_back({{startOf(slot) + 1, top, m_slot - 2, m_line}, bin.name});
            return;
        }
        const bool isEnd = hasRanges && m_bins[slot] < m_binning.rising;
        const std::string text = isEnd                              ? bin.upperEnd
                                 : m_bins[slot] == m_binning.rising ? "none"
                                 : bin.isOneValue                   ? bin.name
                                                                    : "…";
        const double width = m_line * (letterWidth * static_cast<double>(text.size()) + 0.3);
        const double left = (isEnd ? startOf(slot + 1) : middleOf(slot)) - width / 2;
        if (text.empty() || left < m_named || left + width > m_diagram.width + 4)
            return;
        m_diagram.words.push_back({{left - 4, top, width + 8, m_line}, text});
        m_named = left + width;
    }

    void drawEffect(const EffectCurve& curve, int output, Ink ink)
    {
        Diagram::Stroke line{{}, ink, 2.5};
        const bool isLine = std::ranges::count_if(m_bins, [&](int bin) {
                                return bin < m_binning.rising && !std::isnan(curve.effect(bin, output));
                            }) > 1;
        for (int slot = 0; slot < std::ssize(m_bins); ++slot) {
            const float value = curve.effect(m_bins[slot], output);
            if (std::isnan(value))
                continue;
            const double reach = std::min(0.33 * m_slot, isSideways() ? 0.5 * m_line : m_slot);
            if (isLine && m_bins[slot] < m_binning.rising)
                line.corners.push_back(placeOf(middleOf(slot), value));
            else
                m_diagram.strokes.push_back(
                    {{placeOf(middleOf(slot) - reach, value), placeOf(middleOf(slot) + reach, value)},
                     ink,
                     line.width});
        }
        m_diagram.strokes.push_back(std::move(line));
    }

    void drawRealRates(int output, Ink ink)
    {
        for (int slot = 0; slot < std::ssize(m_bins); ++slot) {
            const int bin = m_bins[slot];
            const double value = m_shown.real(bin, output);
            if (std::isnan(value))
                continue;
            const double reach = 1.96 * m_shown.error[bin];
            const auto [low, high] = m_encoding.isRegression() ? std::pair(value - reach, value + reach)
                                                               : intervalOfShare(value, m_shown.subjects[bin]);

            if (m_outputs.size() == 1)
                m_diagram.strokes.push_back(
                    {{placeOf(middleOf(slot), low), placeOf(middleOf(slot), high)}, {Ink::Plain, 0.4F}});
            m_diagram.discs.push_back({placeOf(middleOf(slot), value), 2.6, ink});
        }
    }

    std::string tipOf(int bin) const
    {
        std::string text =
            fmt::format("{} is {}: {}", m_binning.title, m_binning.bins[bin].name,
                        m_shown.rows[bin] > 0 ? counted(std::lround(m_shown.rows[bin]), "row") : "too few rows");
        for (const int output : m_outputs)
            text += fmt::format(
                "\n{}real {}, effect {}", m_outputs.size() > 1 ? printable(m_encoding.strata[output]) + ": " : "",
                outputText(m_encoding, m_shown.real(bin, output)), outputText(m_encoding, m_shown.effect(bin, output)));
        return text;
    }

    const Findings& m_findings;
    const Encoding& m_encoding;
    const Binning& m_binning;
    const EffectCurve& m_whole;
    const EffectCurve& m_shown;
    std::vector<int> m_bins; ///< One for each slot.
    std::vector<int> m_outputs;
    double m_line;
    double m_names; ///< Their width, if it lies on its side.
    Diagram m_diagram;
    PlotArea m_plot;
    double m_slot = 0;  ///< Its width.
    double m_named = 0; ///< How far to the right the names reach so far.
};

} // namespace

std::vector<int> picturedOutputs(const Findings& findings)
{
    if (findings.data->training.labels.classCount() <= 2)
        return {findings.outputFor({})};
    const std::vector<int> sizes = findings.data->table->classSizes();
    std::vector<int> outputs = largestOf({sizes.begin(), sizes.end()}, mostPicturedClasses);
    std::ranges::sort(outputs);
    return outputs;
}

double widthOfEffect(const Findings& findings, int rank)
{
    const Binning& binning = findings.ranked[rank].binning;
    const std::vector<int> bins = picturedBins(findings, rank);
    if (const double names = widthOfNames(binning, bins); names > 0)
        return names + 7;
    return binning.rising > 0 ? std::max(9.5, 3.5 + 1.25 * static_cast<double>(bins.size()))
           : bins.size() > 2  ? 12.5
                              : 10;
}

Diagram effectDiagram(const Findings& findings, int rank, const std::vector<EffectCurve>& among,
                      const DiagramRoom& room)
{
    return EffectDrawer(findings, rank, among, room).drawn();
}

std::string keyToEffects(const Findings& findings)
{
    return fmt::format(
        "Lines: the predicted {} if only that column changed. Dots: the real one. Bars: rows. Top right: importance.",
        outputName(findings));
}

Diagram calibrationDiagram(const AnsweredRows& rows, const Findings& findings, const DiagramRoom& room)
{
    const Encoding& encoding = findings.data->encoding;
    Diagram diagram{room.width, room.height};
    const double line = room.line;
    PlotArea plot{{3 * line, 1.8 * line, room.width - 4.2 * line, std::max(1.0, room.height - 4.4 * line)}, 0, 1, 0.25};
    const auto placeOf = [&](double stated, double real) {
        return Eigen::Vector2d(plot.left + stated * plot.width, plot.yOf(real));
    };
    plot.drawGrid(diagram, line, shareText);
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0})
        diagram.words.push_back(
            {{placeOf(share, 0).x() - 1.5 * line, plot.bottom() + 0.3 * line, 3 * line, line}, shareText(share)});
    diagram.words.push_back({{0, 0, room.width, line}, "how often it was so", Diagram::Side::Left});
    diagram.words.push_back(
        {{plot.left, plot.bottom() + 1.4 * line, plot.width, line},
         "predicted chance of " + (encoding.strata.size() == 2 ? classText(encoding, 1) : "the likeliest class")});
    diagram.strokes.push_back({{placeOf(0, 0), placeOf(1, 1)}, {Ink::Faint, 0.6F}});
    Diagram::Stroke curve{{}, {Ink::Accent}, 2};
    for (const CalibrationBin& bin :
         calibrationOf(rows.answers.probabilities(), rows.labels.classes(), rows.labels.weights())) {
        const AnsweredRows own = rows.pick(bin.rows);
        if (!findings.group.isMetBy(own.rows)) // It would be noise, and a few people's own outcomes.
            continue;
        const auto [low, high] = intervalOfShare(bin.observed, static_cast<double>(own.independentPlaces().size()));
        diagram.strokes.push_back({{placeOf(bin.stated, low), placeOf(bin.stated, high)}, {Ink::Plain, 0.4F}});
        diagram.discs.push_back({curve.corners.emplace_back(placeOf(bin.stated, bin.observed)), 3.2, {Ink::Accent}});
    }
    diagram.strokes.push_back(std::move(curve));
    return diagram;
}

} // namespace icd
