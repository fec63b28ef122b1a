#include "core/data/encoding/landmarks.h"
#include "core/distill/sizing.h"
#include "core/pipeline/run.h"

// From a request and its data set to what the distiller is given.

namespace icd {
namespace {

/// The teacher of a longer table takes more than a second.
constexpr int leastWarmUpRows = 5000;
constexpr double demonstrationPace = 0.1;

} // namespace

DistillProblem RunSetup::problem() const
{
    // vote reads a category as a name, so its place in the list gives nothing away.
    const bool crossFits = !settings.forVote && data->crossFittedTraining && !data->veiledTraining;
    DistillProblem problem{crossFits ? data->learning() : data->teachable(), data->validation};
    problem.realRows = &data->teachable();
    problem.group = data->groupOfTraining;
    problem.teacher = teacher && !teacher->isEmpty() ? teacher.get() : nullptr;
    if (settings.learnsAllRows && !data->order.empty()) {
        problem.later = data->ownTest ? data->validation.features : data->validation.followedBy(data->test).features;
    }
    std::vector<FeatureEncoding> cells = data->encoding.features;
    if (data->encoding.isRegression())
        cells.push_back(*data->encoding.label);
    for (int index = 0; index < std::ssize(cells); ++index) {
        const FeatureEncoding& feature = cells[index];
        const auto encoded = [&](const std::vector<double>& values) {
            std::vector<float> found(values.size());
            std::ranges::transform(values, found.begin(), [&](double value) { return feature.encode(value); });
            return found;
        };
        problem.landmarks.push_back(encoded(feature.landmarks));
        if (feature.levels.size() > 1)
            problem.levels.push_back({index, encoded(feature.levels), feature.oneHotGroup});
        if (feature.column == data->encoding.labelColumn && !feature.landmarks.empty()) {
            problem.labelRange = encoded(boundsOf(data->table->label(), feature.landmarks));
            if (settings.forVote && std::ranges::min(*data->table->label().numbers) > 0)
                problem.logLink = logLinkFor(Labels(encoded(feature.landmarks), {}), feature.encode(0));
        }
        if (isDate(feature.kind))
            problem.dateColumns.push_back(index);
        if (index < data->training.columns() && (isDate(feature.kind) || feature.part != DatePart::Whole) &&
            data->encoding.isTied(index))
            problem.tiedColumns.push_back(index);
        if (feature.isCategorical())
            problem.categories.push_back({index, static_cast<int>(feature.categories.size()), feature.encode(0),
                                          static_cast<float>(1 / feature.scale)});
    }
    if (!problem.tiedColumns.empty())
        problem.tie = [own = data](const Matrix& rows) {
            return asExported(Context({rows, own->training.labels.pick(std::vector(rows.rows(), 0))}), own->encoding)
                .features;
        };
    return problem;
}

bool RunSetup::canLearnAllRows() const
{
    return request.wantsAllRows() && data->hasRealRows();
}

DistillSettings RunSetup::requestedSettings(bool forVote) const
{
    const DistillProblem posed = problem();
    const LabelledRows& rows = posed.training;
    const bool isGrouped = request.realistic ||
                           (request.recipe == Recipe::Best && !request.free && (request.portable || !isDrawable(rows)));
    const int plainPoints = request.portable ? defaultPortablePoints(rows) : defaultPoints(rows);
    const int usualPoints =
        forVote     ? std::max(defaultVotePoints(posed), std::min(inputs.parentPoints(), mostVotePoints(posed)))
        : isGrouped ? std::min(plainPoints, mostGroups(posed))
                    : plainPoints;
    const bool choosesPoints =
        !request.points && request.recipe == Recipe::Best && !request.portable && !isDrawable(rows);
    const int points = request.points.value_or(choosesPoints && !forVote ? defaultVotePoints(posed) : usualPoints);
    DistillSettings made =
        forVote ? defaultVoteSettings(points) : defaultSettings(rows, points, request.recipe, request.portable);
    // A random start on a stage is for watching, so it takes all its steps to get there, and sets off before its
    // teacher is ready.
    const bool isDemonstration = made.isBest() && request.randomStart && isDrawable(rows) && !request.portable;
    made.rate *= isDemonstration && !forVote ? demonstrationPace : 1;
    made.steps = request.steps.value_or(made.steps);
    made.batch = request.batch.value_or(made.batch);
    made.patience = request.patience.value_or(made.patience);
    made.rate = request.rate.value_or(made.rate);
    made.minutes = request.minutes.value_or(request.steps ? 0 : made.minutes);
    made.isGrouped = isGrouped;
    made.randomStart = request.randomStart;
    made.seed = request.seed;
    made.choosesPoints = choosesPoints;
    made.learnsAllRows = canLearnAllRows();
    made.warmUpSteps = made.isBest() && !request.steps && !inputs.parents && !request.namesTeacher() &&
                               (isDemonstration || rows.size() >= leastWarmUpRows)
                           ? voteCycleSteps
                           : 0;
    return made;
}

} // namespace icd
