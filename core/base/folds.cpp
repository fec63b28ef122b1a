#include "core/base/folds.h"

#include <unordered_map>

namespace icd {

std::vector<std::vector<int>> rowsOfBundles(const std::vector<int>& bundles, int rows)
{
    std::unordered_map<int, std::size_t> places;
    std::vector<std::vector<int>> members;
    for (int row = 0; row < rows; ++row) {
        const std::size_t place = places.try_emplace(bundles.empty() ? row : bundles[row], places.size()).first->second;
        members.resize(places.size());
        members[place].push_back(row);
    }
    return members;
}

std::vector<int> foldsOf(const Labels& labels, const std::vector<int>& bundles, int folds)
{
    std::vector<std::vector<int>> members = rowsOfBundles(bundles, labels.size());
    std::ranges::stable_sort(members, std::greater(), &std::vector<int>::size);
    Eigen::ArrayXXd held = Eigen::ArrayXXd::Zero(folds, labels.strataCount());
    Eigen::ArrayXd sizes = Eigen::ArrayXd::Zero(labels.strataCount());
    for (const int stratum : labels.strata())
        ++sizes[stratum];
    std::vector<int> foldOfRow(labels.size(), -1);
    for (const std::vector<int>& rows : members) {
        if (std::ssize(rows) > std::max(1, labels.size() / folds))
            continue;
        // To the fold that has the least share of its rows' strata, and in a tie the fewest rows.
        Eigen::ArrayXd loads = 1e-15 * held.rowwise().sum();
        for (const int row : rows)
            loads += held.col(labels.stratum(row)) / std::pow(sizes[labels.stratum(row)], 2);
        const auto fold = static_cast<int>(std::ranges::min_element(loads) - loads.begin());
        for (const int row : rows) {
            foldOfRow[row] = fold;
            ++held(fold, labels.stratum(row));
        }
    }
    return foldOfRow;
}

} // namespace icd
