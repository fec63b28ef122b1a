#include "core/distill/relocation.h"

namespace icd {

std::optional<Relocation> findRelocation(const Model& model, const Snapshot& now, const LabelledRows& rows,
                                         const StopToken& stop)
{
    constexpr int placesTried = 4;
    const auto answersOf = [&](const LabelledRows& context) {
        return model.prepare(context, stop).answers(rows.features, stop);
    };
    const Matrix answers = answersOf(now.context);
    std::vector<int> worst = LabelledRows::firstRows(rows.size());
    std::ranges::stable_sort(worst, {}, [&](int row) { return answers(row, rows.labels[row]); });
    const int label = rows.labels[worst[0]];
    if (answers(worst[0], label) > 0.5F)
        return {};
    std::erase_if(worst, [&](int row) { return rows.labels[row] != label; });
    worst.resize(std::min<std::size_t>(worst.size(), placesTried));

    std::pair spare(std::numeric_limits<double>::infinity(), -1);
    for (int point = 0; point < now.context.size(); ++point) {
        if (now.context.labels[point] == label && !now.pinned[point])
            spare = std::min(spare, {logLoss(answersOf(now.context.without(point)), rows.labels), point});
    }
    std::optional<Relocation> best;
    double bestLoss = logLoss(answers, rows.labels);
    for (std::size_t rank = 0; rank < worst.size() && spare.second >= 0; ++rank) {
        LabelledRows moved = now.context;
        moved.features.row(spare.second) = rows.features.row(worst[rank]);
        if (const double loss = logLoss(answersOf(moved), rows.labels); loss < bestLoss) {
            bestLoss = loss;
            best = {spare.second, rows.features.row(worst[rank])};
        }
    }
    return best;
}

} // namespace icd
