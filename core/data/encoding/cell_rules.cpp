#include "core/data/encoding/cell_rules.h"

#include <map>
#include <span>

namespace icd {
namespace {

/// The first flag, with those after it that are free and never 1 in the same row. Empty if they leave a row out.
std::vector<FeatureEncoding*> oneHotGroupOf(std::span<FeatureEncoding* const> flags, const Table& table,
                                            const std::vector<int>& rows)
{
    std::vector<FeatureEncoding*> members;
    std::vector<bool> isCovered(table.rows);
    std::size_t covered = 0;
    for (FeatureEncoding* flag : flags) {
        const std::vector<double>& cells = *table.columns[flag->column].numbers;
        if (flag->oneHotGroup >= 0 ||
            std::ranges::any_of(rows, [&](int row) { return isCovered[row] && cells[row] == 1; }))
            continue;
        members.push_back(flag);
        for (const int row : rows) {
            covered += cells[row] == 1 ? 1 : 0;
            isCovered[row] = isCovered[row] || cells[row] == 1;
        }
        if (covered == rows.size())
            return members;
    }
    return {};
}

} // namespace

void addCellRules(Encoding& encoding, const Table& table, const std::vector<int>& rows, const StopToken& stop)
{
    if (encoding.isRegression())
        encoding.label->levels = encoding.label->landmarks;
    std::vector<FeatureEncoding*> flags;
    for (int index = 0; index < std::ssize(encoding.features); ++index) {
        FeatureEncoding& feature = encoding.features[index];
        stop.check();
        if (feature.part != DatePart::Whole || feature.kind == ValueKind::Number ||
            !encoding.isTied(index)) // Such a date must be free to meet its parts.
            feature.levels = feature.landmarks;
        if (feature.levels == std::vector<double>{0, 1} && feature.part == DatePart::Whole &&
            table.columns[feature.column].missing == 0)
            flags.push_back(&feature);
    }
    for (int first = 0; first < std::ssize(flags); ++first) {
        stop.check();
        if (flags[first]->oneHotGroup >= 0)
            continue;
        for (FeatureEncoding* member : oneHotGroupOf(std::span(flags).subspan(first), table, rows))
            member->oneHotGroup = first;
    }
}

Matrix withOneHotGroupsRounded(Matrix rows, const Encoding& encoding)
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
