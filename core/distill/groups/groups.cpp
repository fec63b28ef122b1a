#include "core/distill/groups/groups.h"

#include "core/base/metrics/relevance.h"

namespace icd {
namespace {

constexpr int mostComparedColumns = 64;
constexpr int permutedRows = 4096; // Over all columns.
constexpr float farthestCell = 4;  // In standard deviations.
constexpr float mostRarity = 20;   // What one category can add to a squared distance.
constexpr float evenShare = 0.1F;  // Of the weight, which all columns get alike.
constexpr float fixedClassWeight = 1.5F;
constexpr float twinDistance = 0.005F; // Squared, where two random rows have 2.

Matrix answersOf(const PreparedContext& prepared, const Matrix& rows, const StopToken& stop)
{
    const Answers answers = prepared.answers(rows, stop);
    const Matrix outputs = answers.isRegression() ? Matrix(answers.numbers()) : answers.probabilities();
    return outputs.array().isFinite().select(outputs, 0);
}

/// Rows or points as they are compared: a weighted Euclidean distance, with the chi-square distance for categories.
struct ComparedRows {
    Eigen::ArrayXXf numbers;  ///< The weighted cells, and then the answers.
    Eigen::ArrayXXf codes;    ///< Of the categories,
    Eigen::ArrayXXf rarities; ///< and what each adds where the other has a different one.

    /// Squared, from one of `others` to each of these.
    void distancesFrom(const ComparedRows& others, int other, Eigen::ArrayXf& found) const
    {
        found.setZero(numbers.rows());
        for (Eigen::Index column = 0; column < numbers.cols(); ++column)
            found += (numbers.col(column) - others.numbers(other, column)).square();
        for (Eigen::Index column = 0; column < codes.cols(); ++column)
            found += (codes.col(column) - others.codes(other, column)).abs().min(1) *
                     (rarities.col(column) + others.rarities(other, column));
    }

    std::vector<int> nearestTo(const ComparedRows& others, const StopToken& stop) const
    {
        std::vector<int> nearest(others.numbers.rows());
        Eigen::ArrayXf distances;
        for (int other = 0; other < std::ssize(nearest); ++other) {
            if (other % 256 == 0)
                stop.check();
            distancesFrom(others, other, distances);
            nearest[other] = static_cast<int>(std::ranges::find(distances, distances.minCoeff()) - distances.begin());
        }
        return nearest;
    }
};

class Comparison {
public:
    Comparison(const Context& context, const Population& population, const Groups& groups)
        : m_curves(context.parameters.curves), m_isForVote(context.parameters.areForVote()),
          m_shares(population.rows.labels.targets().colwise().mean().array().abs() + 1e-6F)
    {
        std::vector<int> columns = groups.ranked();
        columns.resize(std::min<std::size_t>(mostComparedColumns, columns.size()));
        const float floor = evenShare / static_cast<float>(columns.size());

        for (const int column : columns) {
            const float weight = groups.importance[column] + floor;
            const auto grid = std::ranges::find(population.categories, column, &CategoryGrid::column);
            if (grid == population.categories.end()) {
                m_numbers.emplace_back(column, std::sqrt(weight));
                continue;
            }
            Eigen::ArrayXf rows = Eigen::ArrayXf::Zero(grid->count + 1); // The first are the unknown ones.
            for (const float cell : population.rows.features.col(column))
                ++rows[codeOn(*grid, cell) + 1];
            const auto others = static_cast<float>(std::max<Eigen::Index>(1, (rows > 0).count() - 1));
            m_categories.emplace_back(*grid, weight * (rows.sum() / others / rows.max(1)).min(mostRarity));
        }
    }

    ComparedRows of(const Matrix& rows, const Matrix& stances) const
    {
        ComparedRows compared{Eigen::ArrayXXf(rows.rows(), std::ssize(m_numbers) + stances.cols()),
                              Eigen::ArrayXXf(rows.rows(), m_categories.size()),
                              Eigen::ArrayXXf(rows.rows(), m_categories.size())};
        for (int row = 0; row < rows.rows(); ++row) {
            for (int place = 0; const auto& [column, weight] : m_numbers) {
                const float cell = m_curves.empty() ? rows(row, column) : m_curves[column](rows(row, column));
                compared.numbers(row, place++) = weight * std::clamp(cell, -farthestCell, farthestCell);
            }
            for (int place = 0; const auto& [grid, rarities] : m_categories) {
                const int code = codeOn(grid, rows(row, grid.column));
                compared.codes(row, place) = static_cast<float>(code);
                compared.rarities(row, place++) = rarities[code + 1];
            }
        }
        compared.numbers.rightCols(stances.cols()) = stances;
        return compared;
    }

    /// Answers, as they count in a distance. Where a point's class is fixed, a rare one must win some rows too.
    Matrix stancesOf(Matrix answers) const
    {
        if (answers.cols() == 1)
            return answers;
        if (m_isForVote)
            return answers.cwiseSqrt();
        answers.array().rowwise() /= m_shares.sqrt();
        answers.array().colwise() /= answers.rowwise().sum().array().max(1e-9F).eval();
        return fixedClassWeight * answers;
    }

private:
    const std::vector<ColumnCurve>& m_curves;
    bool m_isForVote;
    Eigen::Array<float, 1, Eigen::Dynamic> m_shares; ///< Of the classes.
    std::vector<std::pair<int, float>> m_numbers;    ///< Columns, with their factors.
    std::vector<std::pair<CategoryGrid, Eigen::ArrayXf>> m_categories;
};

void fillSmallGroups(Groups& groups, std::vector<int> owners, const ComparedRows& points, const ComparedRows& rows,
                     const MinGroup& group, const StopToken& stop)
{
    const bool mustShare = std::ssize(groups.members) * group.size >
                           std::ssize(group.onePerSubject(indices(static_cast<int>(owners.size()))));
    Eigen::ArrayXf distances;
    for (int point = 0; point < std::ssize(groups.members); ++point) {
        std::vector<int>& own = groups.members[point];
        if (group.isMetBy(own))
            continue;
        stop.check();
        rows.distancesFrom(points, point, distances);
        // Far rows would make no group, so only the nearest few are asked for.
        std::vector<int> nearest = indices(static_cast<int>(owners.size()));
        const auto asked = std::min<std::ptrdiff_t>(std::ssize(nearest),
                                                    group.subjects.empty() ? 8 * group.size : std::ssize(nearest));
        std::ranges::partial_sort(nearest, nearest.begin() + asked, {},
                                  [&](int row) { return std::pair(distances[row], row); });
        nearest.resize(asked);
        nearest = group.onePerSubject(nearest);
        nearest.resize(std::min<std::size_t>(nearest.size(), 8 * group.size));
        for (const bool shares : {mustShare, true}) {
            for (const int row : nearest) {
                const auto isSameSubject = [&](int other) { return group.subjectOf(other) == group.subjectOf(row); };
                std::vector<int>& donor = groups.members[owners[row]];
                const bool isSpare = group.count(donor, group.size + 1) > group.size;
                if (group.isMetBy(own) || std::ranges::any_of(own, isSameSubject) || !(isSpare || shares))
                    continue;
                own.push_back(row);
                if (isSpare) {
                    std::erase(donor, row);
                    owners[row] = point;
                }
            }
        }
    }
}

} // namespace

Population::Population(const DistillProblem& problem, int mostRows)
    : rows((problem.realRows != nullptr ? *problem.realRows : problem.training).head(mostRows)),
      group(problem.group.among(indices(rows.size()))), categories(problem.categories)
{
}

std::vector<int> Groups::ranked() const
{
    std::vector<int> columns = indices(static_cast<int>(importance.size()));
    std::ranges::stable_sort(columns, std::greater(), [&](int column) { return importance[column]; });
    return columns;
}

Eigen::ArrayXf importanceOf(const PreparedContext& prepared, const LabelledRows& rows, const StopToken& stop)
{
    std::vector<int> columns =
        rows.columns() > 2 * mostComparedColumns ? columnsByRelevance(rows.head(2000)) : indices(rows.columns());
    columns.resize(std::min(2 * mostComparedColumns, rows.columns()));
    const int count = std::min({rows.size(), 256, permutedRows / static_cast<int>(columns.size())});
    Matrix asked = rows.features.topRows(count).replicate(std::ssize(columns) + 1, 1);
    for (int place = 0; place < std::ssize(columns); ++place) {
        for (int row = 0; row < count; ++row)
            asked((place + 1) * count + row, columns[place]) =
                rows.features((row + rows.size() / 2) % rows.size(), columns[place]);
    }
    const Matrix answers = answersOf(prepared, asked, stop);
    Eigen::ArrayXf importance = Eigen::ArrayXf::Constant(rows.columns(), 1e-12F);
    for (int place = 0; place < std::ssize(columns); ++place)
        importance[columns[place]] +=
            (answers.middleRows((place + 1) * count, count) - answers.topRows(count)).cwiseAbs().mean();
    return importance / importance.sum();
}

Groups groupsOf(const Model& model, const Context& context, const Population& population, const StopToken& stop)
{
    const PreparedContext prepared = model.prepare(unlinked(context), stop);
    Groups groups{std::vector<std::vector<int>>(context.size()), importanceOf(prepared, population.rows, stop), {}};
    const Comparison comparison(context, population, groups);
    const auto compared = [&](const Matrix& rows) {
        return comparison.of(rows, comparison.stancesOf(answersOf(prepared, rows, stop)));
    };
    // vote's labels follow its answers, and a frozen network's lead them.
    const ComparedRows points = context.parameters.areForVote()
                                    ? compared(context.features)
                                    : comparison.of(context.features, comparison.stancesOf(context.labels.targets()));
    const ComparedRows rows = compared(population.rows.features);
    const std::vector<int> owners = points.nearestTo(rows, stop);
    for (int row = 0; row < std::ssize(owners); ++row)
        groups.members[owners[row]].push_back(row);
    fillSmallGroups(groups, owners, points, rows, population.group, stop);

    Eigen::ArrayXf distances;
    for (int point = 1; point < context.size(); ++point) {
        points.distancesFrom(points, point, distances);
        if (distances.head(point).minCoeff() < twinDistance)
            groups.twins.push_back(point);
    }
    return groups;
}

int codeOn(const CategoryGrid& grid, float cell)
{
    const float place = (cell - grid.first) / grid.spacing;
    const float code = std::clamp(std::round(place), 0.0F, static_cast<float>(grid.count - 1));
    return cell == 0 && std::abs(place - code) > 0.01F ? -1 : static_cast<int>(code);
}

} // namespace icd
