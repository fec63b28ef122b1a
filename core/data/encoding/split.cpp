#include "core/data/encoding/split.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/rows.h"
#include "core/data/encoding/stratified_split.h"

#include <set>

namespace icd {
namespace {

/// A missing number is one more value, and the lowest.
double valueAt(const Column& column, int row)
{
    const double value = column.codes ? (*column.codes)[row] : (*column.numbers)[row];
    return std::isnan(value) ? -std::numeric_limits<double>::infinity() : value;
}

/// Sets of rows that must stay together. Each is known by its first row.
class Bundles {
public:
    explicit Bundles(int rows) : m_first(indices(rows)) {}

    /// Joins the rows that agree in all of `columns`, and returns how many repeat an earlier one.
    int joinEqual(const std::vector<const Column*>& columns)
    {
        const auto compare = [&](int one, int other) {
            for (const Column* column : columns) {
                if (const auto order = valueAt(*column, one) <=> valueAt(*column, other); order != 0)
                    return order;
            }
            return std::partial_ordering::equivalent;
        };
        std::vector<int> rows = indices(static_cast<int>(m_first.size()));
        std::ranges::sort(rows, [&](int one, int other) { return compare(one, other) < 0; });
        int repeats = 0;
        for (std::size_t place = 1; place < rows.size(); ++place) {
            if (compare(rows[place - 1], rows[place]) != 0)
                continue;
            const auto [low, high] = std::minmax({firstOf(rows[place - 1]), firstOf(rows[place])});
            m_first[high] = low;
            ++repeats;
        }
        return repeats;
    }

    int firstOf(int row)
    {
        while (m_first[row] != row)
            row = m_first[row] = m_first[m_first[row]];
        return row;
    }

    /// By first row. Empty for the others.
    std::vector<std::vector<int>> members()
    {
        std::vector<std::vector<int>> all(m_first.size());
        for (int row = 0; row < std::ssize(all); ++row)
            all[firstOf(row)].push_back(row);
        return all;
    }

private:
    std::vector<int> m_first;
};

/// Whether the features allow fewer different rows than there are, so that repeats are no copies.
bool mustRepeat(const std::vector<const Column*>& features, int rows)
{
    double combinations = 1;
    for (const Column* column : features) {
        std::set<double> values;
        for (int row = 0; row < rows && combinations * static_cast<double>(values.size()) < rows; ++row)
            values.insert(valueAt(*column, row));
        combinations *= static_cast<double>(values.size());
    }
    return combinations < rows;
}

/// Returns how many rows are copies.
int joinRepeats(Bundles& bundles, const Table& table)
{
    std::vector<const Column*> features;
    for (const Column& column : table.columns) {
        if (column.isFeature())
            features.push_back(&column);
    }
    // In a table of tallies, one class's count would be held out against the others'.
    return table.weightColumn < 0 && mustRepeat(features, table.rows) ? 0 : bundles.joinEqual(features);
}

/// Deals out `firsts`, in their order: a tenth of their rows each to test and validation, and always some to training.
Split dealInOrder(const std::vector<int>& firsts, const std::vector<std::vector<int>>& members, bool wantsTest)
{
    Split split;
    std::size_t rows = 0;
    for (const int first : firsts)
        rows += members[first].size();
    const std::size_t tenth = std::max<std::size_t>(1, (rows + 5) / 10);
    std::size_t tested = wantsTest ? 0 : tenth;
    std::size_t validated = 0;
    for (std::size_t place = 0; place < firsts.size(); ++place) {
        const std::vector<int>& own = members[firsts[place]];
        const std::size_t left = firsts.size() - place - 1;
        const bool fits = own.size() <= 4 * tenth;
        std::vector<int>* part = &split.training;
        if (fits && tested < tenth && left > 1) {
            part = &split.test;
            tested += own.size();
        } else if (fits && validated < tenth && left > 0) {
            part = &split.validation;
            validated += own.size();
        }
        part->insert(part->end(), own.begin(), own.end());
    }
    return split;
}

/// Ten, or more where most rows are in bundles of over `largest`: a held-out part takes at most a fifth of the others.
double rowsPerHeldOutRow(const std::vector<std::vector<int>>& members, int largest)
{
    double movable = 0;
    for (const std::vector<int>& own : members)
        movable += std::ssize(own) <= largest ? static_cast<double>(own.size()) : 0;
    return movable > 0 ? std::max(10.0, 5 * static_cast<double>(members.size()) / movable) : 10;
}

Split dealAtRandom(const Table& table, Bundles bundles, const SplitRule& rule, Random& random)
{
    const std::vector<std::vector<int>> members = bundles.members();
    // A large group is ordinary data, which may have to be held out. Many copies of one row would test nothing.
    const int largest = (rule.group.empty() ? 1 : 4) * (1 + table.rows / 10);
    return splitStratified(members, *table.label().codes, static_cast<int>(table.classes().size()),
                           rowsPerHeldOutRow(members, largest), !rule.test, random);
}

Split dealLatestFirst(const Column& order, Bundles bundles, bool wantsTest)
{
    if (order.codes)
        throw InputError("cannot-order",
                         fmt::format("Column {} holds no numbers or dates to order the rows by", inQuotes(order.name)),
                         {"choose another column, or read it so with {}", {Setting::Numeric}}, order.name);
    const std::vector<std::vector<int>> members = bundles.members();
    std::vector<int> firsts = indices(static_cast<int>(members.size()));
    std::erase_if(firsts, [&](int row) { return members[row].empty(); });
    std::vector<double> starts(members.size());
    for (const int first : firsts)
        starts[first] =
            valueAt(order, std::ranges::min(members[first], {}, [&](int row) { return valueAt(order, row); }));
    std::ranges::sort(firsts, std::greater(), [&](int first) { return std::pair(starts[first], first); });
    return dealInOrder(firsts, members, wantsTest);
}

Split shuffled(Split split, Random& random)
{
    for (std::vector<int>* part : {&split.training, &split.validation, &split.test})
        random.shuffle(*part);
    return split;
}

} // namespace

int findColumn(const Table& table, const std::string& nameOrPosition)
{
    Sheet names{table.name, 0, {}, {}, {}};
    for (const Column& column : table.columns)
        names.columns.push_back({column.name, {}, {}, {}});
    return names.column(nameOrPosition);
}

Split splitRows(const Table& table, std::uint64_t seed)
{
    Random random(seed, Stream::Split);
    return shuffled(dealAtRandom(table, Bundles(table.rows), {}, random), random);
}

Split splitRows(const Table& table, std::uint64_t seed, const SplitRule& rule, bool keepsRepeats, Notes& notes)
{
    const auto attempt = [&](Bundles bundles) {
        if (!rule.group.empty())
            bundles.joinEqual({&table.columns[findColumn(table, rule.group)]});
        Random random(seed, Stream::Split);
        return shuffled(rule.order.empty() ? dealAtRandom(table, std::move(bundles), rule, random)
                                           : dealLatestFirst(table.columns[findColumn(table, rule.order)],
                                                             std::move(bundles), !rule.test),
                        random);
    };
    const auto isWhole = [&](const Split& split) {
        return !split.validation.empty() && (rule.test || !split.test.empty());
    };

    Bundles repeated(table.rows);
    const int repeats = joinRepeats(repeated, table);
    if (Split split = repeats > 0 && keepsRepeats ? attempt(repeated) : Split(); isWhole(split)) {
        notes.push_back(
            {"repeated-rows",
             fmt::format(
                 "Found {} whose features repeat another's, and kept each with its copies in one part of the split",
                 counted(repeats, "row"))});
        return split;
    }
    if (repeats > table.rows / 20)
        notes.push_back(
            {"repeats-straddle",
             fmt::format(
                 "Found {} whose features repeat another's across the split, so the test scores may be optimistic",
                 counted(repeats, "row"))});
    Split split = attempt(Bundles(table.rows));
    if (!isWhole(split) && rule.group.empty() && table.isRegression())
        throw InputError("too-few-rows", table.name + " has too few rows to keep some for validation and testing",
                         "use a table with more");
    if (!isWhole(split) && rule.group.empty())
        throw InputError("too-few-rows",
                         table.name + " has too few rows in every class to keep some for validation and testing",
                         fmt::format("give a class at least {}", minRowsPerClass));
    if (!isWhole(split))
        throw InputError(
            "too-few-groups",
            fmt::format("Column {} has too few groups, or too large ones, to split the rows by", inQuotes(rule.group)),
            "choose another", rule.group);
    return split;
}

std::vector<int> bundlesOf(const Table& table, const std::string& group, const std::vector<int>& rows)
{
    Bundles bundles(table.rows);
    joinRepeats(bundles, table);
    if (!group.empty())
        bundles.joinEqual({&table.columns[findColumn(table, group)]});
    std::vector<int> firsts(rows.size());
    std::ranges::transform(rows, firsts.begin(), [&](int row) { return bundles.firstOf(row); });
    return firsts;
}

Split adoptSplit(const Table& table, const Split& given, std::uint64_t seed)
{
    const auto places = static_cast<int>(table.rowOfSource.empty() ? table.rows : std::ssize(table.rowOfSource));
    std::vector<bool> isTaken(places);
    Random random(seed, Stream::Split);
    Split split;
    for (const auto part : {&Split::training, &Split::validation, &Split::test}) {
        for (const int place : given.*part) {
            if (place < 0 || place >= places || isTaken[place])
                throw InputError("bad-split",
                                 fmt::format("The split names row {}, which is absent or named twice", place),
                                 fmt::format("name each of the rows 0 to {} at most once", places - 1));
            isTaken[place] = true;
            if (const int row = table.rowOfSource.empty() ? place : table.rowOfSource[place]; row >= 0)
                (split.*part).push_back(row);
        }
        random.shuffle(split.*part);
    }
    if (split.training.empty() || split.validation.empty())
        throw InputError("bad-split", "The split has no training rows or no validation rows", "give it some of each");
    return split;
}

} // namespace icd
