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
    Scores mean{0, 0, 0, 0};
    for (int drawn = 0, scored = 0; scored < tables; ++drawn) {
        Random random(0, Stream::HeldOut, drawn);
        const auto columns = static_cast<int>(random.logUniform(4, 65));
        const int classes = random.chance(0.55) ? 2 : static_cast<int>(random.logUniform(3, 11));
        const SyntheticTable table = family.draw(random, queryRows.back() + 1, columns, classes);
        const auto* labels = table.labels.const_data_ptr<std::int64_t>();
        const LabelledRows rows{toMatrix(table.features), {labels, labels + table.labels.numel()}, classes};
        const Scores scores = model.score(rows.head(contextRows), rows.pick(queryRows));
        if (std::isnan(scores.auc)) // The queries are all of one class.
            continue;
        ++scored;
        for (const auto member : {&Scores::auc, &Scores::f1, &Scores::accuracy, &Scores::loss})
            mean.*member += scores.*member / tables;
    }
    return mean;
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
