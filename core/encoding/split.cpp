#include "core/encoding/split.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/target/target.h"

namespace icd {

Split splitRows(const Table& table, std::uint64_t seed)
{
    Random random(seed, Stream::Split);
    Split split;
    for (std::vector<int>& rows : targetOf(table).strata(table.label())) {
        random.shuffle(rows);
        const std::size_t tenth = std::max<std::size_t>(1, (rows.size() + 5) / 10);
        for (std::size_t place = 0; place < rows.size(); ++place)
            (place < tenth ? split.test : place < 2 * tenth ? split.validation : split.training).push_back(rows[place]);
    }
    for (std::vector<int>* part : {&split.training, &split.validation, &split.test})
        random.shuffle(*part);
    return split;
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
                throw InputError("bad-split", concat("The split names row ", place, ", which is absent or named twice"),
                                 concat("name each of the rows 0 to ", places - 1, " at most once"));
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
