#include "core/data/encoding/target_encoding.h"

#include "core/base/random.h"

#include <Eigen/Eigenvalues>
#include <set>

namespace icd {
namespace {

constexpr int rareCategoryRows = 30;
constexpr int manyRareCategories = 12;
constexpr int folds = 5;

} // namespace

CategoryShares::CategoryShares(const Table& table, const Column& column, const std::vector<int>& rows)
    : areBands(table.isRegression())
{
    Eigen::MatrixXd counts = Eigen::MatrixXd::Zero(std::ssize(column.categories), std::ssize(table.classes()));
    for (const int row : rows)
        counts((*column.codes)[row], (*table.label().codes)[row]) += 1;
    sizes = counts.rowwise().sum();
    // The 5 extra rows draw a rare category's shares towards the table's, since its own are mostly chance.
    excess = (counts - sizes * counts.colwise().sum() / sizes.sum()).array().colwise() / (sizes.array() + 5);
}

Eigen::VectorXd CategoryShares::direction() const
{
    if (areBands)
        return Eigen::VectorXd::LinSpaced(excess.cols(), -1, 1).normalized();
    const Eigen::MatrixXd spread = excess.transpose() * sizes.asDiagonal() * excess;
    const Eigen::VectorXd widest = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(spread).eigenvectors().rightCols(1);
    return widest[widest.size() - 1] < 0 ? Eigen::VectorXd(-widest) : widest;
}

std::optional<LabelledRows> crossFitted(const LabelledRows& encoded, const Table& table, const Encoding& encoding,
                                        const std::vector<int>& rows)
{
    std::optional<LabelledRows> fitted;
    Random random(0, Stream::Split, 1);
    for (int index = 0; index < encoded.columns(); ++index) {
        const FeatureEncoding& feature = encoding.features[index];
        if (std::ssize(feature.categories) < manyRareCategories)
            continue;
        const Column& column = table.columns[feature.column];
        const CategoryShares all(table, column, rows);
        if ((all.sizes.array() > 0 && all.sizes.array() < rareCategoryRows).count() < manyRareCategories)
            continue;
        const Eigen::VectorXd direction = all.direction();
        const Eigen::VectorXd positions = all.positionsAlong(direction);
        std::vector<double> order;
        const std::set<std::string_view> listed(feature.categories.begin(), feature.categories.end());
        for (int code = 0; code < positions.size(); ++code) {
            if (listed.contains(column.categories[code]))
                order.push_back(positions[code]);
        }
        std::ranges::sort(order);
        fitted = fitted ? std::move(fitted) : encoded;
        for (int fold = 0; fold < folds; ++fold) {
            std::vector<int> others = rows;
            std::erase_if(others, [&, place = 0](int) mutable { return place++ % folds == fold; });
            const Eigen::VectorXd blind = CategoryShares(table, column, others).positionsAlong(direction);
            for (int place = fold; place < std::ssize(rows); place += folds) {
                const int code = (*column.codes)[rows[place]];
                // Equal counts give a run of equal positions, anywhere in which a query may land.
                const auto first = std::ranges::lower_bound(order, blind[code] - 0.02) - order.begin();
                const auto last = std::ranges::upper_bound(order, blind[code] + 0.02) - order.begin();
                const auto drawn =
                    std::min(first + random.below(static_cast<int>(last - first) + 1), std::ssize(order) - 1);
                if (all.sizes[code] < rareCategoryRows && listed.contains(column.categories[code]))
                    fitted->features(place, index) = feature.encode(static_cast<double>(drawn));
            }
        }
    }
    return fitted;
}

} // namespace icd
