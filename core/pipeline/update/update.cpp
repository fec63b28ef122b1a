#include "core/pipeline/update/update.h"

#include "core/base/neighbours.h"
#include "core/base/random.h"
#include "core/learners/ensemble/oblivious_boosting.h"
#include "core/nn/catalogue/catalogue.h"
#include "core/pipeline/update/joining.h"
#include "core/pipeline/update/parents.h"
#include "core/pipeline/update/synthetic_rows.h"

namespace icd {
namespace {

using Parents = std::vector<FittedContext>;

constexpr int syntheticRows = 16'000; // Over all parents.
constexpr int syntheticCells = 4'000'000;
constexpr int mostLandmarks = 1000;
/// At a new row itself, its label knows what no parent can. Chosen on validation rows.
constexpr float ownRowWeight = 12;
constexpr float correctionWeight = 4; // Times the rows of the lesser side.

PreparedContext answersOf(const FittedContext& parent, Device device, const StopToken& stop)
{
    return reopenModel(automaticModel, parent.model, device).model.prepare(parent.points, stop);
}

/// For each query, 1 if it is no further from the `known` rows than those are from each other, and fading beyond.
Eigen::ArrayXf familiarity(const Matrix& queries, const Matrix& known, const StopToken& stop)
{
    const Matrix landmarks = known.topRows(std::min<Eigen::Index>(mostLandmarks, known.rows()));
    const Eigen::MatrixXi nearest = nearestAmong(landmarks, landmarks, 3, stop);
    Eigen::ArrayXf gaps =
        (landmarks - landmarks(nearest.col(nearest.cols() - 1), Eigen::indexing::all)).rowwise().norm();
    std::ranges::sort(gaps);
    const float reach = std::max(0.1F, gaps[gaps.size() * 9 / 10]);
    const std::vector<float> distances = distancesToNearest(queries, landmarks, stop);
    return (reach / Eigen::Map<const Eigen::ArrayXf>(distances.data(), queries.rows()).max(reach)).pow(4).max(1e-20F);
}

/// Joining empties the ignored columns, but the new rows must still be counted by subject. Returns that column's name.
std::string keepSubjects(Table& joined, const Table& fresh, const DatasetOptions& options)
{
    const std::string& group = options.rule.group;
    std::string subject = subjectOf(fresh, group.empty() ? group : fresh.columns[findColumn(fresh, group)].name,
                                    options.minGroup.value_or(1));
    if (subject.empty() || joined.columns[findColumn(joined, subject)].role != Role::Ignored)
        return subject;
    const std::vector<int> whose = minGroupOf(fresh, subject, 1).subjects;
    std::vector<double> numbers(whose.begin(), whose.end());
    numbers.resize(joined.rows, std::nan(""));
    joined.columns[findColumn(joined, subject)].numbers =
        std::make_shared<const std::vector<double>>(std::move(numbers));
    return subject;
}

/// The first rows of a joined table, which keep its lists of categories. Unused columns are as they were in `fresh`.
Table freshPartOf(Table joined, const Table& fresh)
{
    joined.rows = fresh.rows;
    joined.weightColumn = fresh.weightColumn;
    for (std::size_t index = 0; index < joined.columns.size(); ++index) {
        Column& column = joined.columns[index];
        column.missing = fresh.columns[index].missing;
        if (column.role == Role::Ignored)
            column = fresh.columns[index];
        else if (column.codes)
            column.codes =
                std::make_shared<const std::vector<int>>(column.codes->begin(), column.codes->begin() + fresh.rows);
        else
            column.numbers = std::make_shared<const std::vector<double>>(column.numbers->begin(),
                                                                         column.numbers->begin() + fresh.rows);
    }
    return joined;
}

/// Synthetic rows hardly have missing values, so the share of those is the parents' own.
void inheritMissingShares(Encoding& encoding, const Parents& parents)
{
    for (FeatureEncoding& feature : encoding.features) {
        for (const FittedContext& parent : parents) {
            for (const FeatureEncoding& old : parent.encoding.features) {
                if (parent.encoding.columns[old.column] == encoding.columns[feature.column])
                    feature.missingShare = std::max(feature.missingShare, old.missingShare);
            }
        }
    }
}

/// The parents' probabilities at `rows`, in the run's classes, each times its weight there, and summed.
Matrix votesOfParents(const Matrix& rows, const Parents& parents, const Dataset& data, Device device,
                      const StopToken& stop)
{
    Matrix votes = Matrix::Zero(rows.rows(), data.training.labels.classCount());
    for (const FittedContext& parent : parents) {
        const Matrix own = translated(rows, data.encoding, parent.encoding);
        std::vector<int> order = indices(parent.points.size());
        Random(0, Stream::Synthetic, 3).shuffle(order);
        const Eigen::ArrayXf weights =
            parent.sourceRows * familiarity(own, parent.points.features(order, Eigen::indexing::all), stop);
        const Matrix answers = answersOf(parent, device, stop).answers(own, stop).probabilities();
        const std::vector<int> classes = placesAmong(data.encoding.classes(), -1, parent.encoding.classes());
        for (int label = 0; label < answers.cols(); ++label) {
            requireFit(classes[label] >= 0);
            votes.col(classes[label]).array() += weights * answers.col(label).array();
        }
    }
    return votes;
}

Matrix asShares(Matrix votes)
{
    votes.array().colwise() /= votes.rowwise().sum().array().eval();
    return votes;
}

/// The parents' answers at `rows`, corrected by boosting on the new rows. That learns finer things than either
/// could alone. Empty if they lack a class.
Matrix correctedAnswers(const Matrix& rows, const Matrix& inherited, const RunSetup& setup, Device device,
                        const StopToken& stop)
{
    constexpr float leastShare = 1e-5F;
    if (inherited.colwise().maxCoeff().minCoeff() == 0)
        return {};
    const Dataset& data = *setup.data;
    const DistillProblem all = setup.problem();
    const EnsembleProblem ensemble = ensembleProblemOf(
        {data.veiledTraining.value_or(data.training), data.validation, all.categories}, rows, Effort::Bagged, 0);
    const auto [fold, places] = foldOf(ensemble, 0);
    Matrix earlier(fold.size(), inherited.cols());
    earlier << votesOfParents(data.teachable().features.topRows(ensemble.labels.size()), *setup.inputs.parents, data,
                              device, stop),
        inherited;
    Matrix logits = asShares(earlier(places, Eigen::indexing::all)).array().max(leastShare).log();
    if (fold.outputs() == 1)
        logits = Matrix(logits.col(1) - logits.col(0));
    const Matrix corrected =
        expectedTargets(boostedOutputs(fold, stop, logits).bottomRows(rows.rows()), Task::Classification);
    return corrected.cols() > 1 ? corrected : (Matrix(rows.rows(), 2) << 1 - corrected.array(), corrected).finished();
}

/// The mean of opposite answers is no answer. `rows` are like those of the first.
void refuseContradiction(const FittedContext& first, const FittedContext& second, const Matrix& rows, Device device,
                         const StopToken& stop)
{
    const Matrix theirRows = translated(rows, first.encoding, second.encoding);
    const Eigen::ArrayXf weights = familiarity(theirRows, second.points.features, stop);
    const Matrix own = answersOf(first, device, stop).answers(rows, stop).probabilities();
    const Matrix theirs = answersOf(second, device, stop).answers(theirRows, stop).probabilities();
    const std::vector<int> places = placesAmong(second.encoding.classes(), -1, first.encoding.classes());
    Eigen::Array3f moments = Eigen::Array3f::Zero();
    for (int label = 0; label < own.cols(); ++label) {
        if (places[label] < 0)
            continue;
        const auto centred = [&](const Eigen::ArrayXf& values) -> Eigen::ArrayXf {
            return values - (values * weights).sum() / weights.sum();
        };
        const Eigen::ArrayXf left = centred(own.col(label));
        const Eigen::ArrayXf right = centred(theirs.col(places[label]));
        moments += Eigen::Array3f((weights * left * right).sum(), (weights * left.square()).sum(),
                                  (weights * right.square()).sum()) /
                   weights.sum();
    }
    if (weights.mean() < 0.3F || moments.tail(2).minCoeff() < 0.05F ||
        moments[0] > 0.2F * std::sqrt(moments[1] * moments[2]))
        return;
    std::vector<std::string> unused;
    for (int column = 0; column < std::ssize(first.encoding.columns); ++column) {
        if (column != first.encoding.labelColumn &&
            std::ranges::count(first.encoding.features, column, &FeatureEncoding::column) == 0)
            unused.push_back(first.encoding.columns[column]);
    }
    throw InputError("exports-contradict",
                     fmt::format("{} and {} predict the opposite for the same rows, and no feature tells them apart{}",
                                 first.name, second.name,
                                 unused.empty()
                                     ? ""
                                     : fmt::format(". What does may have been constant in each, and so ignored: {}",
                                                   listed(unused))),
                     "keep an export for each, or distil their tables together");
}

Dataset withParentsNotes(Dataset data, const Parents& parents)
{
    if (!sharedDecision(parents, data.encoding))
        data.notes.push_back(
            {"decision-dropped", "The classes or the decisions differ, so the result predicts the likeliest class"});
    for (const FittedContext& parent : parents)
        append(data.notes, parent.notes);
    return data;
}

/// Of the new rows alone, but asked at the synthetic ones too.
Teacher teacherOfNewRows(const RunSetup& setup, TeacherWishes wishes, const StopToken& stop)
{
    const Dataset& data = *setup.data;
    const DistillProblem all = setup.problem();
    if (!data.synthetic)
        return unansweredTeacher(all, setup.settings.seed, stop);
    wishes.synthetic = data.synthetic->features;
    wishes.asked = {}; // Alone it is only part of the teacher, whose score it would understate.
    return fitTeacher({data.veiledTraining.value_or(data.training), all.validation, all.categories, all.levels}, wishes,
                      stop);
}

} // namespace

Dataset updatedDataset(const Inputs& inputs, std::uint64_t seed, const Model& model, DatasetOptions options,
                       const StopToken& stop)
{
    const Table* fresh = inputs.table.get();
    const Parents& parents = *inputs.parents;
    std::vector<Table> parts;
    if (fresh != nullptr)
        parts.push_back(*fresh);
    for (const FittedContext& parent : parents) {
        const int share =
            std::min(syntheticRows / (fresh != nullptr ? 2 : 1), syntheticCells / parent.points.columns()) /
            static_cast<int>(parents.size());
        parts.push_back(syntheticTableOf(parent, answersOf(parent, model.device(), stop),
                                         std::max(share, 2 * parent.points.size()), options.minGroup.value_or(1),
                                         seed + parts.size(), stop));
    }
    Table joined = joinedTables(parts, seed);
    for (std::size_t next = 1; next < parents.size() && fresh == nullptr; ++next)
        refuseContradiction(
            parents[0], parents[next],
            encodeFeatures(parts[0].columns, parents[0].encoding, indices(std::min(1000, parts[0].rows))),
            model.device(), stop);
    joined.rowOfSource.clear();
    joined.weightColumn = -1;
    if (fresh != nullptr)
        options.subject = keepSubjects(joined, *fresh, options);

    Notes splitting;
    Split split;
    if (fresh != nullptr) {
        if (fresh->rows < minRowsPerClass * std::ssize(fresh->classes()))
            throw InputError("too-few-rows",
                             fmt::format("{} has too few rows to learn from and to test on", fresh->name),
                             fmt::format("wait until there are {} for each of its classes", minRowsPerClass));
        split = options.given ? adoptSplit(*fresh, *options.given, seed)
                              : splitRows(*fresh, seed, options.rule, options.guardsAgainstLeaks, splitting);
    }
    options.given = split;
    std::vector<int> synthetic(joined.rows - (fresh != nullptr ? fresh->rows : 0));
    std::iota(synthetic.begin(), synthetic.end(), joined.rows - std::ssize(synthetic));
    options.given->training.insert(options.given->training.end(), synthetic.begin(), synthetic.end());
    if (fresh == nullptr) { // Some only show how the run is going. They come after the points themselves.
        const int watched = parts.back().rows / 8;
        options.given->validation.assign(synthetic.end() - watched, synthetic.end());
        options.given->training.resize(synthetic.size() - watched);
    }
    Dataset data = makeDataset(std::make_shared<const Table>(joined), seed, model.info(), options, stop);
    inheritMissingShares(data.encoding, parents);
    for (const FittedContext& parent : parents)
        data.unseenRows += parent.sourceRows;
    if (fresh == nullptr)
        return withParentsNotes(std::move(data), parents);

    Random(seed, Stream::Synthetic, 2).shuffle(synthetic);
    data.synthetic = encodeRows(joined, data.encoding, synthetic);
    data.table = std::make_shared<const Table>(freshPartOf(joined, *fresh));
    data.split = split;
    data.crossFits = false; // It would rank the categories anew, by the new rows alone.
    data.encode();
    append(data.notes, splitting);
    return withParentsNotes(std::move(data), parents);
}

Teacher updatedTeacher(const RunSetup& setup, TeacherWishes wishes, Device device, const StopToken& stop)
{
    const Dataset& data = *setup.data;
    const Parents& parents = *setup.inputs.parents;
    Teacher teacher = teacherOfNewRows(setup, std::move(wishes), stop);

    Matrix rows(teacher.learnt.rows.rows() + teacher.heldOut.rows.rows(), data.training.columns());
    rows << teacher.learnt.rows, teacher.heldOut.rows;
    const Matrix inherited = votesOfParents(rows, parents, data, device, stop);
    Matrix sum = inherited;
    if (data.hasRealRows()) {
        const Eigen::ArrayXf weights = data.table->rows * familiarity(rows, data.training.features, stop);
        Matrix own(rows.rows(), sum.cols());
        own << teacher.learnt.targets, teacher.heldOut.targets;
        own.topRows(data.training.size()) *= ownRowWeight;
        sum.array() += own.array().colwise() * weights;
        // It needs both sides to know the place, so it counts as the lesser does.
        const Matrix corrected = correctedAnswers(rows, inherited, setup, device, stop);
        if (corrected.size() > 0)
            sum.array() +=
                corrected.array().colwise() * (correctionWeight * weights.min(inherited.rowwise().sum().array()));
    }
    sum = asShares(std::move(sum));
    teacher.learnt.targets = sum.topRows(teacher.learnt.rows.rows());
    teacher.heldOut.targets = sum.bottomRows(teacher.heldOut.rows.rows());
    return teacher;
}

double agreementOf(const Run& merge, const Context& points, const StopToken& stop)
{
    if (!merge.teacher())
        return std::nan("");
    const SoftLabelledRows& asked = merge.teacher()->heldOut;
    const Labels together(predictedClasses(asked.targets), points.labels.classCount());
    return merge.model().model.score(points, {asked.rows, together}, stop).classes().accuracy;
}

} // namespace icd
