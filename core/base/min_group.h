#pragma once

#include <span>
#include <unordered_set>
#include <vector>

namespace icd {

inline constexpr int usualMinGroup = 5;
inline constexpr int largestMinGroup = 1000;

/// The threshold rule of statistical disclosure control: whatever is written rests on at least `size` subjects.
struct MinGroup {
    int size = 1;
    std::vector<int> subjects = {}; ///< Whose each row is. Empty if each is another's.

    int subjectOf(int row) const { return subjects.empty() ? row : subjects[row]; }

    /// How many subjects `rows` have, up to `most`.
    int count(std::span<const int> rows, int most) const
    {
        if (subjects.empty())
            return static_cast<int>(std::min<std::size_t>(rows.size(), most));
        std::unordered_set<int> seen;
        for (std::size_t place = 0; place < rows.size() && std::ssize(seen) < most; ++place)
            seen.insert(subjects[rows[place]]);
        return static_cast<int>(seen.size());
    }

    bool isMetBy(std::span<const int> rows) const { return count(rows, size) == size; }

    /// The first of `rows` that each subject has.
    std::vector<int> onePerSubject(std::vector<int> rows) const
    {
        std::unordered_set<int> seen;
        std::erase_if(rows, [&](int row) { return !subjects.empty() && !seen.insert(subjects[row]).second; });
        return rows;
    }

    /// The same rule, for those rows alone and in their order.
    MinGroup among(std::span<const int> rows) const
    {
        MinGroup own{size};
        for (std::size_t place = 0; place < rows.size() && !subjects.empty(); ++place)
            own.subjects.push_back(subjects[rows[place]]);
        return own;
    }
};

} // namespace icd
