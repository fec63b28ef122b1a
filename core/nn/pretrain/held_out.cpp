#include "core/nn/pretrain/held_out.h"

#include "core/nn/pretrain/prior.h"

#include <numeric>

namespace icd {
namespace {

Scores scoreFamily(const Model& model, const TableFamily& family, int tables)
{
    constexpr int contextRows = 1000;
    std::vector<int> queryRows(500);
    std::iota(queryRows.begin(), queryRows.end(), contextRows);
    std::vector<Scores> all;
    for (int drawn = 0; std::ssize(all) < tables; ++drawn) {
        Random random(0, Stream::HeldOut, drawn);
        const auto columns = static_cast<int>(random.logUniform(4, 65));
        const int classes = random.chance(0.55) ? 2 : static_cast<int>(random.logUniform(3, 11));
        const SyntheticTable table = family.draw(random, queryRows.back() + 1, columns, classes);
        const auto* labels = table.labels.const_data_ptr<std::int64_t>();
        const LabelledRows rows{toMatrix(table.features),
                                {std::vector<int>(labels, labels + table.labels.numel()), classes}};
        const Scores scores = model.score(Context(rows.head(contextRows)), rows.pick(queryRows));
        if (!std::isnan(scores.primary())) // It is if the queries are all of one class.
            all.push_back(scores);
    }
    return meanOf(all);
}

} // namespace

std::map<std::string, Scores> scoreHeldOut(const Model& model, int tablesPerFamily)
{
    std::map<std::string, Scores> scores;
    for (const TableFamily& family : tableFamilies)
        scores[family.name] = scoreFamily(model, family, tablesPerFamily);
    return scores;
}

} // namespace icd
