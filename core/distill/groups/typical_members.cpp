#include "core/distill/groups/typical_members.h"
#include "core/base/number_link.h"

#include <bit>
#include <map>

namespace icd {
namespace {

constexpr std::size_t mostFacetLevels = 24;
constexpr int leastPopulation = 4000;
constexpr int populationPerPoint = 24;

// Chosen on validation rows.
constexpr double medianErrors = 5;        // The width of a median's confidence interval, in its standard errors.
constexpr float importantColumn = 2;      // Times the mean importance.
constexpr float priorRows = 6;            // That a group's categories get from the whole table.
constexpr float loyalty = 2;              // To a point's own category.
constexpr float absentPairPenalty = 1000; // Where a pair that is only rare has 1.

/// How many rows are in both, up to about `most`.
int rowsInBoth(const std::vector<std::uint64_t>& first, const std::vector<std::uint64_t>& second, int most)
{
    int count = 0;
    for (std::size_t word = 0; word < first.size() && count < most; ++word)
        count += std::popcount(first[word] & second[word]);
    return count;
}

} // namespace

TypicalMembers::TypicalMembers(const DistillProblem& problem, int points)
    : m_population(problem, std::max({leastPopulation, populationPerPoint * points, 4 * problem.group.size * points})),
      m_cells(m_population.rows.cells()), m_landmarks(problem.landmarks), m_tiedColumns(problem.tiedColumns),
      m_tie(problem.tie)
{
    m_landmarks.resize(m_cells.cols());

    for (const CategoryGrid& grid : problem.categories) {
        Facet facet{{grid.column}, Matrix(grid.count, 1)};
        for (int code = 0; code < grid.count; ++code)
            facet.cells(code) = grid.first + grid.spacing * static_cast<float>(code);
        for (const float cell : m_cells.col(grid.column))
            facet.codes.push_back(codeOn(grid, cell));
        addFacet(std::move(facet));
    }
    std::map<int, std::vector<int>> oneHotGroups;
    for (const CellLevels& own : problem.levels) {
        if (own.oneHotGroup >= 0) {
            oneHotGroups[own.oneHotGroup].push_back(own.column);
            m_landmarks[own.column] = own.values;
        }
        if (own.oneHotGroup >= 0 || own.values.size() > mostFacetLevels || own.column == problem.training.columns())
            continue;
        Facet facet{{own.column}, Eigen::Map<const Matrix>(own.values.data(), std::ssize(own.values), 1), true};
        for (const float cell : m_cells.col(own.column)) {
            const auto level = std::ranges::find(own.values, cell);
            facet.codes.push_back(level == own.values.end() ? -1 : static_cast<int>(level - own.values.begin()));
        }
        if (10 * std::ranges::count(facet.codes, -1) <= m_cells.rows())
            addFacet(std::move(facet));
    }
    for (const auto& [number, columns] : oneHotGroups) {
        Facet facet{columns, Matrix(columns.size(), columns.size()), false, std::vector(m_cells.rows(), -1)};
        for (int code = 0; code < std::ssize(columns); ++code) {
            const std::vector<float>& ends = m_landmarks[columns[code]];
            facet.cells.col(code).setConstant(ends.front());
            facet.cells(code, code) = ends.back();
            for (int row = 0; row < m_cells.rows(); ++row)
                facet.codes[row] = m_cells(row, columns[code]) == ends.back() ? code : facet.codes[row];
        }
        addFacet(std::move(facet));
    }
    m_medians.resize(m_cells.cols());
    for (int column = 0; column < m_cells.cols(); ++column)
        m_medians[column] = middleOf(column, indices(static_cast<int>(m_cells.rows())), 0)[1];
    m_numbers = indices(static_cast<int>(m_cells.cols()));
    for (const Facet& facet : m_facets)
        std::erase_if(m_numbers, [&](int column) { return std::ranges::count(facet.columns, column) > 0; });
}

void TypicalMembers::addFacet(Facet facet)
{
    facet.rows.assign(facet.cells.rows(), RowSet((facet.codes.size() + 63) / 64));
    for (std::size_t row = 0; row < facet.codes.size(); ++row) {
        if (facet.codes[row] >= 0)
            facet.rows[facet.codes[row]][row / 64] |= std::uint64_t{1} << (row % 64);
    }
    for (const RowSet& rows : facet.rows)
        facet.shares.push_back(static_cast<float>(rowsInBoth(rows, rows, m_population.rows.size())) /
                               static_cast<float>(m_cells.rows()));
    m_facets.push_back(std::move(facet));
}

std::vector<std::pair<float, int>> TypicalMembers::candidates(const Facet& facet, const std::vector<int>& members,
                                                              int current) const
{
    std::map<int, float> shares;
    for (const int row : members)
        shares[facet.codes[row]] += 1 / static_cast<float>(members.size());
    shares.erase(-1);
    std::vector<std::pair<float, int>> found;
    float below = 0;
    for (const auto& [code, share] : shares) {
        const float offMedian = facet.isOrdered ? std::max({0.0F, below - 0.5F, 0.5F - below - share}) : 0;

        found.emplace_back((share + priorRows * facet.shares[code] / static_cast<float>(members.size())) /
                               (1 + 10 * offMedian) * (code == current ? loyalty : 1),
                           code);
        below += share;
    }
    std::ranges::stable_sort(found, std::greater(), &std::pair<float, int>::first);
    if (found.empty())
        found.emplace_back(1, std::ranges::max_element(facet.shares) - facet.shares.begin());
    return found;
}

std::vector<int> TypicalMembers::chooseCodes(const std::vector<const Facet*>& facets, const std::vector<int>& members,
                                             const Eigen::RowVectorXf& current) const
{
    const int least = m_population.group.size;
    std::vector<int> codes;
    for (const Facet* facet : facets) {
        int own = -1;
        if (current.size() > 0)
            (facet->cells.rowwise() - current(facet->columns)).rowwise().squaredNorm().minCoeff(&own);
        std::pair best(0.0F, 0);
        for (const auto& [merit, code] : candidates(*facet, members, own)) {
            if (merit <= best.first)
                break;
            float penalty = 1;
            for (std::size_t earlier = 0; earlier < codes.size(); ++earlier) {
                const int together = rowsInBoth(facet->rows[code], facets[earlier]->rows[codes[earlier]], least);
                penalty += together == 0 ? absentPairPenalty : together < least ? 1 : 0;
            }
            best = std::max(best, {merit / penalty, code});
        }
        codes.push_back(best.second);
    }
    if (std::ranges::none_of(m_numbers, [&](int column) { return column < m_population.rows.columns(); }))
        avoidCopy(codes, facets, members);
    return codes;
}

/// The commonest codes may by chance be one person's whole row. Then the least important that can gives way.
void TypicalMembers::avoidCopy(std::vector<int>& codes, const std::vector<const Facet*>& facets,
                               const std::vector<int>& members) const
{
    const auto singlesOut = [&] {
        RowSet equal = facets[0]->rows[codes[0]];
        for (std::size_t place = 1; place < facets.size(); ++place)
            std::ranges::transform(equal, facets[place]->rows[codes[place]], equal.begin(), std::bit_and());
        std::vector<int> rows;
        for (int word = 0; word < std::ssize(equal); ++word) {
            for (std::uint64_t bits = equal[word]; bits != 0; bits &= bits - 1)
                rows.push_back(64 * word + std::countr_zero(bits));
        }
        return !rows.empty() && !m_population.group.isMetBy(rows);
    };
    // Where only one row has each pair, a point that keeps to real pairs can only be that row. Then they give way.
    for (const bool keepsPairs : {true, false}) {
        for (auto place = std::ssize(facets) - 1; place >= 0 && singlesOut(); --place) {
            const int chosen = codes[place];
            for (const auto& [merit, code] : candidates(*facets[place], members, -1)) {
                codes[place] = code;
                const auto occursWith = [&, code = code](int other) {
                    return !keepsPairs ||
                           rowsInBoth(facets[place]->rows[code], facets[other]->rows[codes[other]], 1) > 0;
                };
                if (std::ranges::all_of(indices(static_cast<int>(facets.size())), occursWith) && !singlesOut())
                    return;
            }
            codes[place] = chosen;
        }
    }
}

std::array<float, 3> TypicalMembers::middleOf(int column, const std::vector<int>& members, double leeway) const
{
    leeway = std::max(leeway, std::min(0.8, medianErrors / 2 / std::sqrt(members.size())));
    Eigen::VectorXf cells = m_cells(members, column);
    std::ranges::sort(cells);
    const auto quantile = [&](double share) {
        const double place = share * static_cast<double>(cells.size() - 1);
        const auto below = static_cast<Eigen::Index>(place);
        const float cell = std::lerp(cells[below], cells[std::min(below + 1, cells.size() - 1)],
                                     static_cast<float>(place - std::floor(place)));
        const std::vector<float>& landmarks = m_landmarks[column];
        if (landmarks.empty())
            return cell;
        const auto above = std::lower_bound(landmarks.begin(), landmarks.end() - 1, cell);
        return above != landmarks.begin() && cell - above[-1] < *above - cell ? above[-1] : *above;
    };
    return {quantile(0.5 - leeway / 2), quantile(0.5), quantile(0.5 + leeway / 2)};
}

CellBounds TypicalMembers::apply(Context& context, const Groups& groups, double leeway, int firstNew) const
{
    std::vector<const Facet*> facets;
    facets.reserve(m_facets.size());
    for (const Facet& facet : m_facets)
        facets.push_back(&facet);
    std::ranges::stable_sort(facets, std::greater(),
                             [&](const Facet* facet) { return groups.importance(facet->columns).sum(); });

    Matrix cells = context.cells();
    CellBounds bounds{cells, cells};
    for (int point = 0; point < context.size(); ++point) {
        const std::vector<int> members = m_population.group.onePerSubject(groups.members[point]);
        const bool isNew = point >= firstNew;
        const std::vector<int> codes = chooseCodes(facets, members, isNew ? Eigen::RowVectorXf() : cells.row(point));
        for (std::size_t place = 0; place < facets.size(); ++place)
            cells(point, facets[place]->columns) = facets[place]->cells.row(codes[place]);
        bounds.lowest.row(point) = bounds.highest.row(point) = cells.row(point);
        for (const int column : m_numbers) {
            const auto [low, middle, high] = middleOf(column, members, leeway);
            // A frozen network learns mostly in its cells, so it keeps them.
            const bool matters =
                column >= context.columns() || (!isNew && !context.parameters.areForVote()) ||
                groups.importance[column] * static_cast<float>(context.columns()) >=
                    std::min(importantColumn, groups.importance.maxCoeff() * static_cast<float>(context.columns()) / 2);
            cells(point, column) = std::clamp(!matters ? m_medians[column]
                                              : isNew  ? middle
                                                       : cells(point, column),
                                              low, high);
            bounds.lowest(point, column) = low;
            bounds.highest(point, column) = high;
        }
    }
    if (m_tie) {
        const Matrix tied = m_tie(cells.leftCols(context.columns()))(Eigen::indexing::all, m_tiedColumns);
        for (Matrix* own : {&cells, &bounds.lowest, &bounds.highest})
            (*own)(Eigen::indexing::all, m_tiedColumns) = tied;
    }
    ContextParameters& parameters = context.parameters;
    if (parameters.areForVote() && firstNew > 0) { // Its label is part of a vote that is being learnt.
        context.features = cells.leftCols(context.columns());
        return bounds;
    }
    context.setCells(cells);
    if (parameters.areForVote() && context.isRegression()) // Or the first votes would be single rows' labels.
        parameters.labelShifts.col(0) =
            inLogs(context.labels, parameters.logLink).numberColumn() - context.labels.numberColumn();
    return bounds;
}

} // namespace icd
