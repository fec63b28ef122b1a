#include "core/findings/binning.h"

#include "core/data/table/bands.h"
#include <map>
#include <utility>

namespace icd {

namespace {

constexpr std::size_t mostNamedBins = 100;
constexpr std::size_t mostSeparateNumbers = 10;
constexpr std::size_t mostCutValues = 20'000;

/// For each of RealRows a number, or the place of a category. NaN is missing, and infinity unknown.
std::vector<double> cellsToBin(const Dataset& data, int index, DatePart part)
{
    const RealRows real(data);
    const Column& column = data.table->columns[index];
    const Encoding& encoding = data.encoding;
    const auto feature = std::ranges::find_if(
        encoding.features, [&](const FeatureEncoding& own) { return own.column == index && own.part == part; });
    const auto ofOwnTestRow = [&](int row) -> double {
        if (index == encoding.labelColumn)
            return encoding.label ? encoding.label->decode(real.target(row, 0)) : real.label(row);
        if (feature == encoding.features.end())
            return std::numeric_limits<double>::infinity();
        const float cell = real.cell(row, static_cast<int>(feature - encoding.features.begin()));
        if (!feature->isCategorical())
            return feature->cellValue(cell);
        return static_cast<double>(std::ranges::find(column.categories, feature->exactText(cell)) -
                                   column.categories.begin());
    };
    std::vector<double> cells(real.count());
    for (int row = 0; row < real.count(); ++row) {
        const int own = real.tableRow(row);
        cells[row] = own < 0                              ? ofOwnTestRow(row)
                     : column.kind == ValueKind::Category ? (*column.codes)[own]
                                                          : partOf((*column.numbers)[own], part);
    }
    return cells;
}

void binCategories(Binning& binning, const Column& column, const std::vector<double>& cells, const MinGroup& group)
{
    std::vector<std::vector<int>> members(column.categories.size() + 1); // The last are those that the table lacks.
    for (int row = 0; row < std::ssize(cells); ++row) {
        if (std::isfinite(cells[row]))
            members[std::lround(cells[row])].push_back(row);
    }
    std::vector<int> named = indices(static_cast<int>(column.categories.size()));
    std::erase_if(named, [&](int code) {
        return !group.isMetBy(members[code]) || column.categories[code] == pooledCategoryName;
    });
    std::ranges::stable_sort(named, std::greater(), [&](int code) { return members[code].size(); });
    named.resize(std::min(named.size(), mostNamedBins));
    std::ranges::sort(named);
    const auto fill = [&](std::vector<int>& rows) {
        for (const int row : std::exchange(rows, {}))
            binning.binOfRow[row] = static_cast<std::uint8_t>(binning.size() - 1);
    };
    for (const int code : named) {
        binning.bins.push_back({code == column.missingCode ? "missing" : printable(column.categories[code])});
        fill(members[code]);
    }
    if (std::ranges::all_of(members, &std::vector<int>::empty))
        return;
    binning.bins.push_back({pooledCategoryName, false});
    std::ranges::for_each(members, fill);
}

/// Without those that would leave a bin of less than a group, as the tail of a column of zeros does.
std::vector<double> edgesBetweenGroups(const std::vector<double>& edges, const std::vector<double>& cells,
                                       const std::vector<int>& rows, const MinGroup& group)
{
    std::vector<std::vector<int>> members(edges.size() + 1);
    for (const int row : rows)
        members[bandOf(cells[row], edges)].push_back(row);
    std::vector<double> kept;
    for (std::size_t bin = 0; bin < edges.size(); ++bin) {
        if (group.isMetBy(members[bin]))
            kept.push_back(edges[bin]);
        else
            std::ranges::copy(members[bin], std::back_inserter(members[bin + 1]));
    }
    if (!kept.empty() && !group.isMetBy(members.back()))
        kept.pop_back();
    return kept;
}

/// Each bin's upper end but the last's. A few values get a bin each.
std::vector<double> edgesOfBins(const std::vector<double>& cells, const MinGroup& group)
{
    std::vector<double> sample;
    std::vector<int> sampled;
    std::map<double, std::vector<int>> rowsWith;
    for (std::size_t row = 0; row < cells.size(); row += 1 + cells.size() / mostCutValues) {
        if (!std::isfinite(cells[row]))
            continue;
        sample.push_back(cells[row]);
        sampled.push_back(static_cast<int>(row));
        if (rowsWith.size() <= mostSeparateNumbers)
            rowsWith[cells[row]].push_back(static_cast<int>(row));
    }
    if (rowsWith.size() > mostSeparateNumbers)
        return edgesBetweenGroups(bandEdgesOf(sample), cells, sampled, group);
    std::vector<double> edges;
    for (const auto& [value, rows] : rowsWith) {
        if (group.isMetBy(rows) && value < rowsWith.rbegin()->first)
            edges.push_back(value);
    }
    return edges;
}

void binNumbers(Binning& binning, const Column& column, DatePart part, const std::vector<double>& cells,
                const MinGroup& group)
{
    const std::vector<double> edges = edgesOfBins(cells, group);
    binning.rising = static_cast<int>(edges.size()) + 1;
    std::vector<std::vector<int>> members(binning.rising + 1);
    bool areWhole = column.kind == ValueKind::Number || part != DatePart::Whole;
    for (int row = 0; row < std::ssize(cells); ++row) {
        if (std::isinf(cells[row]))
            continue;
        binning.binOfRow[row] =
            static_cast<std::uint8_t>(std::isnan(cells[row]) ? binning.rising : bandOf(cells[row], edges));
        members[binning.binOfRow[row]].push_back(row);
        areWhole = areWhole && !(cells[row] > std::floor(cells[row]));
    }
    const auto textOf = [&](double value) {
        return part == DatePart::Whole ? quantityText(value, column.kind, 7) : partText(value, part);
    };
    const double step = areWhole ? 1 : 0;
    const auto endOf = [&](int bin) { return areWhole ? std::floor(edges[bin]) : edges[bin]; };
    for (int bin = 0; bin < binning.rising; ++bin) {
        const std::vector<int>& rows = members[bin];
        Binning::Bin& own = binning.bins.emplace_back();
        own.upperEnd = bin < std::ssize(edges) ? textOf(endOf(bin)) : "";
        own.isOneValue =
            group.isMetBy(rows) && std::ranges::all_of(rows, [&](int row) { return cells[row] == cells[rows[0]]; });
        if (own.isOneValue)
            own.name = textOf(cells[rows[0]]);
        else if (edges.empty())
            own.name = "any";
        else if (bin == 0 || own.upperEnd.empty())
            own.name = bin == 0 ? "up to " + own.upperEnd : "over " + textOf(endOf(bin - 1));
        else
            own.name = fmt::format("{} to {}", textOf(endOf(bin - 1) + step), own.upperEnd);
    }
    if (!members.back().empty())
        binning.bins.push_back({"missing"});
}

} // namespace

bool Binning::namesKinds() const
{
    return rising <= 3 &&
           std::all_of(bins.begin(), bins.begin() + rising, [](const Bin& bin) { return bin.isOneValue; });
}

std::vector<int> Binning::rowsIn(int bin) const
{
    std::vector<int> rows = indices(static_cast<int>(binOfRow.size()));
    std::erase_if(rows, [&](int row) { return binOfRow[row] != bin; });
    return rows;
}

std::vector<std::vector<int>> Binning::sort(const std::vector<int>& rows) const
{
    std::vector<std::vector<int>> members(bins.size());
    for (const int row : rows) {
        if (binOfRow[row] != unknown)
            members[binOfRow[row]].push_back(row);
    }
    return members;
}

Binning binningOf(const Dataset& data, const MinGroup& group, int column, DatePart part)
{
    const Column& own = data.table->columns[column];
    const std::vector<double> cells = cellsToBin(data, column, part);
    Binning binning{printable(own.name)};
    if (part != DatePart::Whole)
        binning.title += fmt::format(" ({})", datePartNames.at(static_cast<std::size_t>(part)));
    binning.binOfRow.assign(cells.size(), Binning::unknown);
    if (own.kind == ValueKind::Category)
        binCategories(binning, own, cells, group);
    else
        binNumbers(binning, own, part, cells, group);
    return binning;
}

} // namespace icd
