#include "core/encoding/cell_rules.h"

#include <map>

namespace icd {
namespace {

constexpr std::size_t mostLevels = 2048;

std::vector<double> levelsOf(const Column& column, const std::vector<int>& rows)
{
    std::vector<double> values;
    for (const int row : rows) {
        if (const double value = (*column.numbers)[row]; !std::isnan(value))
            values.push_back(value);
    }
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    if (values.size() <= mostLevels)
        return values;
    std::vector<double> thinned(mostLevels);
    for (std::size_t level = 0; level < mostLevels; ++level)
        thinned[level] = values[level * (values.size() - 1) / (mostLevels - 1)];
    return thinned;
}

} // namespace

void addCellRules(Encoding& encoding, const Table& table, const std::vector<int>& rows, const StopToken& stop)
{
    std::vector<FeatureEncoding*> flags;
    for (FeatureEncoding& feature : encoding.features) {
        stop.check();
        if (!feature.isCategorical())
            feature.levels = levelsOf(table.columns[feature.column], rows);
        if (feature.levels == std::vector<double>{0, 1} && table.columns[feature.column].missing == 0)
            flags.push_back(&feature);
    }
    // A group is a flag with those after it that are never 1 in the same row, if together they leave no row out.
    for (std::size_t first = 0; first < flags.size(); ++first) {
        stop.check();
        std::vector<FeatureEncoding*> members;
        std::vector<bool> isCovered(rows.size());
        std::size_t covered = 0;
        for (std::size_t next = first; next < flags.size() && covered < rows.size() && flags[first]->oneHotGroup < 0;
             ++next) {
            const std::vector<double>& cells = *table.columns[flags[next]->column].numbers;
            bool clashes = flags[next]->oneHotGroup >= 0;
            for (std::size_t place = 0; place < rows.size() && !clashes; ++place)
                clashes = isCovered[place] && cells[rows[place]] == 1;
            if (clashes)
                continue;
            members.push_back(flags[next]);
            for (std::size_t place = 0; place < rows.size(); ++place) {
                covered += cells[rows[place]] == 1 ? 1 : 0;
                isCovered[place] = isCovered[place] || cells[rows[place]] == 1;
            }
        }
        for (FeatureEncoding* member : members)
            member->oneHotGroup = covered == rows.size() ? static_cast<int>(first) : -1;
    }
}

Matrix withOneHotGroupsSettled(Matrix rows, const Encoding& encoding)
{
    std::map<int, std::vector<int>> groups;
    for (int index = 0; index < std::ssize(encoding.features); ++index)
        groups[encoding.features[index].oneHotGroup].push_back(index);
    groups.erase(-1);
    for (const auto& [group, members] : groups) {
        for (auto row : rows.rowwise()) {
            const int hot =
                std::ranges::max(members, {}, [&](int index) { return encoding.features[index].decode(row[index]); });
            for (const int index : members)
                row[index] = encoding.features[index].encode(index == hot ? 1 : 0);
        }
    }
    return rows;
}

} // namespace icd
