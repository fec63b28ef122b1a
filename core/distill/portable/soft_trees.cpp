#include "core/distill/portable/soft_trees.h"

#include "core/nn/tensors/interruption.h"

namespace icd {
namespace {

// Chosen on validation rows.
constexpr int cutsTried = 128;
constexpr double cutSoftness = 0.07; // Of a column's spread, for the gradient.
constexpr double cutHardening = 7;
constexpr double greed = 4; // A cut's weight is its gain to this power.
constexpr int forestTrees = 6;
constexpr int forestDepth = 4;
constexpr double offeredCuts = 0.3; // Their share at each node of the forest.
constexpr int boostingRounds = 12;
constexpr double boostingRate = 0.8;

} // namespace

at::Tensor drawSides(const at::Tensor& rows, std::int64_t points, const at::Generator& random)
{
    const at::TensorOptions indices = rows.options().dtype(at::kLong);
    const auto anyOf = [&](std::int64_t count) {
        return upload(at::randint(count, {1, cutsTried}, random, at::kLong), indices);
    };
    const at::Tensor columns = at::randperm(rows.size(1), random, at::kLong).repeat(cutsTried / rows.size(1) + 1);
    const at::Tensor cells = rows.index_select(1, upload(columns.narrow(0, 0, cutsTried), indices));
    const at::Tensor own = cells.detach().narrow(0, 0, points);
    const auto [low, high] = own.aminmax(0, true);
    const at::Tensor between = (own.gather(0, anyOf(points)) + own.gather(0, anyOf(points))) / 2;
    const at::Tensor cuts = at::where((between > low) & (between < high), between, (low + high) / 2);
    const at::Tensor heights = (cells - cuts) / (cutSoftness * (own.std(0, true, true) + 0.05));
    const at::Tensor soft = heights.sigmoid();
    return soft + ((cutHardening * heights).sigmoid() - soft).detach();
}

at::Tensor softForest(const at::Tensor& sides, const at::Tensor& labels, const at::Generator& random)
{
    constexpr double inherited = 0.3; // Rows' worth of its parent's shares in each node, so that none is empty.
    const std::int64_t points = labels.size(0);
    const at::Tensor own = sides.narrow(0, 0, points);
    const at::Tensor prior = labels.mean(0);
    // For each node of a level: how often it has drawn each point, how far each row belongs to it, and its class
    // shares.
    at::Tensor draws = upload(at::poisson(at::ones({forestTrees, points}), random), sides.options());
    at::Tensor members = at::ones({forestTrees, sides.size(0)}, sides.options());
    at::Tensor shares = prior.expand({forestTrees, -1});
    for (int depth = 0;; ++depth) {
        const at::Tensor weights = draws * stoppable(members).narrow(1, 0, points);
        const at::Tensor total = weights.sum(1, true);
        shares = (weights.mm(labels) + inherited * shares) / (total + inherited);
        if (depth == forestDepth)
            break;
        const at::Tensor above = weights.mm(own);
        const at::Tensor excess = (weights.unsqueeze(1) * (labels.t() - shares.unsqueeze(2))).matmul(own);
        const at::Tensor gains =
            excess.square().sum(1) * ((above + 0.5).reciprocal() + (total - above + 0.5).reciprocal());
        const at::Tensor isWithheld = upload(at::rand(gains.sizes(), random), sides.options()) > offeredCuts;
        const at::Tensor goesUp = (greed * (gains + 1e-3).log()).masked_fill(isWithheld, -1e4).softmax(1).mm(sides.t());
        members = at::cat({members * goesUp, members * (1 - goesUp)});
        draws = draws.repeat({2, 1});
        shares = shares.repeat({2, 1});
    }
    return members.slice(1, points).t().mm(shares) / forestTrees;
}

at::Tensor softBoosting(const at::Tensor& sides, const at::Tensor& labels)
{
    const std::int64_t points = labels.size(0);
    const at::Tensor own = sides.narrow(0, 0, points);
    const bool isBinary = labels.size(1) == 2; // Then XGBoost grows one tree where this has two.
    const bool isRegression = labels.size(1) == 1;
    at::Tensor logits = (isRegression ? labels.mean(0) : labels.mean(0).log()).expand({sides.size(0), -1});
    for (int round = 0; round < boostingRounds; ++round) {
        const at::Tensor scores = stoppable(logits).narrow(0, 0, points);
        const at::Tensor shares = (isRegression ? scores : scores.softmax(1)).t();
        const at::Tensor slopes = labels.t() - shares;
        const at::Tensor bends = isRegression ? at::ones_like(shares) : shares * (1 - shares) * (isBinary ? 1 : 2);
        const at::Tensor slopeAbove = slopes.mm(own); // [C, K]
        const at::Tensor slopeBelow = slopes.sum(1, true) - slopeAbove;
        const at::Tensor bendAbove = bends.mm(own);
        const at::Tensor above = slopeAbove / (bendAbove + 1);
        const at::Tensor below = slopeBelow / (bends.sum(1, true) - bendAbove + 1);
        const at::Tensor chosen = (greed * (slopeAbove * above + slopeBelow * below + 1e-4).log()).softmax(1);
        logits = logits + boostingRate * (isBinary ? 0.5 : 1) *
                              (sides.mm((chosen * (above - below)).t()) + (chosen * below).sum(1));
    }
    return logits.slice(0, points);
}

} // namespace icd
