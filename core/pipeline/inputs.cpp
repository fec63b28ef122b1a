#include "core/pipeline/inputs.h"

#include "core/base/platform/files.h"
#include "core/data/interpreting/interpret.h"
#include "core/data/reading/formats.h"
#include "core/pipeline/teachers/outside_teachers.h"
#include "core/pipeline/update/joining.h"
#include "core/pipeline/update/parents.h"

namespace icd {

int Inputs::parentPoints() const
{
    int points = 0;
    for (const FittedContext& parent : parents ? std::span(*parents) : std::span<const FittedContext>())
        points += parent.points.size();
    return points;
}

Inputs readInputs(const Request& request, Inputs known, const OpenSource& open, const ReportProgress& progress,
                  const StopToken& stop)
{
    const ReadOptions& reading = request.reading;
    if (request.split.test.empty())
        known.testRows.reset();
    else if (!known.testRows)
        known.testRows = std::make_shared<const Sheet>(readSheet({request.split.test}, reading.dialect, {}, stop));

    if (request.answers.empty())
        known.answers.reset();
    else if (!known.answers)
        known.answers = std::make_shared<const Sheet>(readSheet({request.answers}, reading.dialect, {}, stop));
    if (request.parents.empty() && (known.table || !request.source.empty()))
        known.parents.reset();
    else if (!known.parents)
        known.parents = std::make_shared<const std::vector<FittedContext>>(readParents(request));

    if (known.table || (known.parents && request.source.empty()))
        return known;
    const Dialect dialect = known.parents ? known.parents->front().dialectOfQueries(reading.dialect) : reading.dialect;
    Sheet sheet =
        (open ? open(dialect) : openSource({request.source}, dialect, stop))->readAll(progress, stop, anyRows);
    if (known.parents)
        refuseRowsLearntBefore(sheet, known.parents->front());
    ColumnChoices choices = reading.columns;
    for (const std::string& name :
         areSameFile(request.source, request.answers) ? answerColumnsAmong(sheet) : std::vector<std::string>())
        choices.roles.try_emplace(name, Role::Ignored);
    known.table = std::make_shared<const Table>(
        known.parents ? interpretLike(std::move(sheet), reading.columns, known.parents->front().encoding)
                      : interpret(sheet, choices, stop));
    requireClearLabel(*known.table);
    if (known.parents)
        requireSameUnits(*known.table, request.split.group, known.parents->front());
    return known;
}

std::string modelFor(const Request& request, const Inputs& inputs)
{
    if (inputs.parents)
        return request.model == automaticModel ? inputs.parents->front().model.name : request.model;
    const Table& table = *inputs.table;
    if (request.model == automaticModel && request.recipe == Recipe::Best && !request.portable &&
        table.countFeatures() > 2)
        return voteModelName;
    return modelFor(request.model, table.countFeatures(), table.isRegression() ? 0 : std::ssize(table.classes()));
}

} // namespace icd
