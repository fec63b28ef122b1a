#include "core/distill/relocation.h"

namespace icd {

std::optional<Relocation> findRelocation(const Model& model, const Snapshot& now, const LabelledRows& rows,
                                         const StopToken& stop)
{
    constexpr int placesTried = 4;
    const auto answersOf = [&](const Context& context) -> Matrix {
        return model.prepare(context, stop).answers(rows.features, stop).probabilities();
    };
    const Matrix answers = answersOf(now.context);
    std::vector<int> worst = indices(rows.size());
    std::ranges::stable_sort(worst, {}, [&](int row) { return answers(row, rows.labels.classes()[row]); });
    const int label = rows.labels.classes()[worst[0]];
    if (answers(worst[0], label) > 0.5F)
        return {};
    std::erase_if(worst, [&](int row) { return rows.labels.classes()[row] != label; });
    worst.resize(std::min<std::size_t>(worst.size(), placesTried));

    std::pair spare(std::numeric_limits<double>::infinity(), -1);
    for (int point = 0; point < now.context.size(); ++point) {
        if (now.context.labels.classes()[point] == label && !now.pinned[point])
            spare = std::min(spare, {logLoss(answersOf(now.context.without(point)), rows.labels.classes()), point});
    }
    std::optional<Relocation> best;
    double bestLoss = logLoss(answers, rows.labels.classes());
    for (std::size_t rank = 0; rank < worst.size() && spare.second >= 0; ++rank) {
        Context moved = now.context;
        moved.features.row(spare.second) = rows.features.row(worst[rank]);
        if (const double loss = logLoss(answersOf(moved), rows.labels.classes()); loss < bestLoss) {
            bestLoss = loss;
            best = {spare.second, rows.features.row(worst[rank])};
        }
    }
    return best;
}

} // namespace icd
