#pragma once

#include "core/distill/groups/cell_bounds.h"
#include "core/distill/groups/groups.h"

namespace icd {

/// Makes points typical members of their groups. Numbers lie around the group's median. Categories, flags and codes are
/// common in the group, and any two of them occur together in real rows.
///
/// What chance alone gives a group would tell its rows from others. So cells are drawn towards the whole table's, as
/// far as the group's own rows allow.
class TypicalMembers {
public:
    TypicalMembers(const DistillProblem& problem, int points);

    const Population& population() const { return m_population; }

    /// Moves each point as little as it must, and returns the bounds within which it stays typical: the middle
    /// `leeway` of its group's rows. Those from `firstNew` on are still real rows, and go to the very middle.
    CellBounds apply(Context& context, const Groups& groups, double leeway, int firstNew) const;

private:
    using RowSet = std::vector<std::uint64_t>; ///< A bit for each row.

    /// What is chosen as one: a category, a number with few values, or a one-hot group.
    struct Facet {
        std::vector<int> columns;
        Matrix cells; ///< [codes, columns]
        bool isOrdered = false;
        std::vector<int> codes = {};    ///< Of the rows, or -1.
        std::vector<RowSet> rows = {};  ///< Of the codes.
        std::vector<float> shares = {}; ///< Of the rows, for each code.
    };

    void addFacet(Facet facet);
    /// The codes that `members` have, the most typical first, each with its merit.
    std::vector<std::pair<float, int>> candidates(const Facet& facet, const std::vector<int>& members,
                                                  int current) const;
    std::vector<int> chooseCodes(const std::vector<const Facet*>& facets, const std::vector<int>& members,
                                 const Eigen::RowVectorXf& current) const;
    void avoidCopy(std::vector<int>& codes, const std::vector<const Facet*>& facets,
                   const std::vector<int>& members) const;
    /// The least, the middle and the greatest.
    std::array<float, 3> middleOf(int column, const std::vector<int>& members, double leeway) const;

    Population m_population;
    Matrix m_cells;
    std::vector<std::vector<float>> m_landmarks;
    std::vector<int> m_tiedColumns;
    std::function<Matrix(const Matrix&)> m_tie;
    std::vector<Facet> m_facets;
    std::vector<float> m_medians; ///< Of each cell, over all rows.
    std::vector<int> m_numbers;   ///< The other cells.
};

} // namespace icd
