#include "core/pipeline/export/later_audit.h"

#include "core/data/encoding/dataset.h"
#include "core/data/encoding/queries.h"
#include "core/data/interpreting/column_builder.h"
#include "core/data/reading/formats.h"
#include "core/pipeline/predict/predictor.h"
#include "core/pipeline/update/joining.h"

namespace icd {
namespace {

LabelledRows withKnownLabels(const LabelledRows& rows)
{
    std::vector<int> known = indices(rows.size());
    std::erase_if(known, [&](int row) { return rows.labels.stratum(row) < 0; });
    Random(0, Stream::Sample).shuffle(known);
    return rows.pick(known);
}

} // namespace

Audit auditAgainst(const FittedContext& written, const std::string& tablePath, const std::string& testPath,
                   const ReadOptions& reading, const StopToken& stop)
{
    const Json side = parseJson(written.files.sideFile);
    const auto setting = [&](const std::string& place, const auto& otherwise) {
        const Json::json_pointer pointer(place);
        return side.contains(pointer) && side[pointer].type() == Json(otherwise).type()
                   ? side[pointer].get<std::remove_cvref_t<decltype(otherwise)>>()
                   : otherwise;
    };
    const Table table = interpretLike(readSheet({tablePath}, written.dialectOfQueries(reading.dialect), {}, stop),
                                      reading.columns, written.encoding);
    const SplitRule rule{setting("/settings/group", std::string()), setting("/settings/order", std::string())};

    Audit audit = auditIn(side);
    audit.smallestGroup.reset();
    audit.subject = subjectOf(table, rule.group, usualMinGroup);
    audit.examine(written, table, written.minGroup > 0 && setting("/settings/realistic", false), stop);
    if (testPath.empty() && (written.minGroup > 0 || setting("/all_rows", false)))
        return audit; // It has its own figures, or there are no rows to tell apart.

    LabelledRows learnt = QueryReader(written.encoding).rows(sheetOf(table));
    LabelledRows heldOut;
    if (testPath.empty()) {
        Notes notes;
        const Split split = splitRows(table, setting("/settings/seed", std::uint64_t{0}), rule,
                                      setting("/settings/recipe", std::string()) == "best", notes);
        if (table.isRegression() || !rule.group.empty() || std::ranges::count(notes, "repeated-rows", &Note::code) > 0)
            return audit; // 1.1.0 dealt such rows otherwise, so only a test file can tell which it held out.
        heldOut = learnt.pick(split.test);
        learnt = learnt.pick(split.training);
    } else {
        heldOut = QueryReader(written.encoding, reading.columns)
                      .rows(readSheet({testPath}, written.dialectOfQueries(reading.dialect), {}, stop));
    }
    MembershipAttack attack;
    attack.add(Predictor::open(written, automaticModel, Device::cpu(), stop).prepared(), written.points,
               withKnownLabels(learnt), withKnownLabels(heldOut), stop);
    audit.noteAttack(attack);
    return audit;
}

} // namespace icd
