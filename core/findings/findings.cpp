#include "core/findings/findings.h"

#include "core/distill/groups/groups.h"
#include "core/findings/slices.h"
#include "core/pipeline/explain/effects.h"

namespace icd {

namespace {

constexpr std::size_t mostRankedFeatures = 40;
constexpr int mostCurves = 24;
constexpr float leastPicturedImportance = 0.02F;
constexpr std::size_t mostCurveBins = 16;
constexpr int mostTuningRows = 10'000;

AnsweredRows answeredBy(const Predict& predict, const Dataset& data, std::vector<int> rows, const StopToken& stop)
{
    const LabelledRows picked = RealRows(data).pick(rows);
    return {std::move(rows), picked.labels, predict(picked.features, stop)};
}

std::vector<int> runOfRows(int first, int count)
{
    std::vector<int> rows(count);
    std::iota(rows.begin(), rows.end(), first);
    return rows;
}

void addHeldOutRows(Findings& found, const Run& run, const StopToken& stop)
{
    const Dataset& data = *found.data;
    const RealRows real(data);
    const HeldOutAnswers& scored = *found.result.answers;
    const std::vector<int> testRows = runOfRows(real.ofTest(0), data.test.size());
    const auto unlearnt = [&](const Context& points) {
        return predictionOf(run.model().model.prepare(asExported(points, data.encoding), stop));
    };
    found.heldOut = {testRows, scored.labels, scored.own, scored.ofTeacher, scored.bundles};
    if (scored.folds == 0) {
        found.test = found.heldOut;
        found.tuning = answeredBy(
            unlearnt(found.snapshot->heldOutContext()), data,
            runOfRows(real.ofTest(data.test.size()), std::min(mostTuningRows, data.validation.size())), stop);
    } else {
        const std::vector<int> ofTable = real.ofTableRows();
        found.heldOut.rows.resize(scored.rows.size());
        std::ranges::transform(scored.rows, found.heldOut.rows.begin(), [&](int row) { return ofTable[row]; });
        found.test = answeredBy(unlearnt(run.testable(*found.snapshot)), data, testRows, stop);
        found.test.bundles = bundlesOf(*data.table, data.group, data.split.test);
        std::vector<int> others = indices(found.heldOut.size());
        std::erase_if(others, [&](int place) { return real.testRowOf(found.heldOut.rows[place]) >= 0; });
        found.tuning = found.heldOut.pick(others);
    }
    found.placeHeldOut.assign(real.count(), -1);
    for (int place = 0; place < found.heldOut.size(); ++place)
        found.placeHeldOut[found.heldOut.rows[place]] = place;
}

void addGroups(Findings& found)
{
    const std::vector<int> ofTable = RealRows(*found.data).ofTableRows();
    for (const PointSummary& summary : found.result.summaries) {
        std::vector<int>& rows = found.groups.emplace_back(summary.members.size());
        std::ranges::transform(summary.members, rows.begin(), [&](int row) { return ofTable[row]; });
        std::ranges::sort(rows);
        found.groupScores.push_back(scoreSlice(found, {}, rows));
    }
}

RankedFeature rankedFeatureOf(const Findings& found, int feature, float importance)
{
    const FeatureEncoding& encoding = found.data->encoding.features[feature];
    const RealRows real(*found.data);
    RankedFeature ranked{feature, importance, binningOf(*found.data, found.group, encoding.column, encoding.part)};
    for (const std::vector<int>& rows : ranked.binning.sort(indices(real.count()))) {
        std::vector<float> cells(std::min<std::size_t>(rows.size(), 1001));
        for (std::size_t place = 0; place < cells.size(); ++place)
            cells[place] = real.cell(rows[place * rows.size() / cells.size()], feature);
        std::ranges::sort(cells);
        ranked.cells.push_back(cells.empty() ? 0 : cells[cells.size() / 2]);
    }
    return ranked;
}

EffectCurve effectCurveOf(const Findings& found, const RankedFeature& ranked, const std::vector<int>& rows,
                          Matrix background, const StopToken& stop)
{
    const RealRows real(*found.data);
    const int outputs = found.data->training.labels.targetCount();
    const int bins = ranked.binning.size();
    const Matrix none = Matrix::Constant(bins, outputs, std::nanf(""));
    EffectCurve curve{Eigen::VectorXf::Zero(bins), none, none, Eigen::VectorXf::Zero(bins),
                      Eigen::VectorXf::Zero(bins)};
    const std::vector<std::vector<int>> members = ranked.binning.sort(rows);
    for (int bin = 0; bin < bins; ++bin)
        curve.rows[bin] = found.group.isMetBy(members[bin]) ? static_cast<float>(members[bin].size()) : 0;
    for (const int bin : largestOf({curve.rows.begin(), curve.rows.end()}, mostCurveBins)) {
        if (curve.rows[bin] == 0)
            break;
        Eigen::RowVectorXd sums = Eigen::RowVectorXd::Zero(outputs);
        double squares = 0;
        double weights = 0;
        for (const int row : members[bin]) {
            const int output = outputs > 1 ? real.label(row) : 0;
            const double target = real.target(row, output);
            sums[output] += real.weight(row) * target;
            squares += real.weight(row) * target * target;
            weights += real.weight(row);
        }
        curve.real.row(bin) = (sums / weights).cast<float>();
        curve.subjects[bin] = static_cast<float>(found.group.count(members[bin], real.count()));
        curve.error[bin] = static_cast<float>(
            std::sqrt(std::max(0.0, squares - sums[0] * sums[0] / weights) / weights / curve.subjects[bin]));
        background.col(ranked.feature).setConstant(ranked.cells[bin]);
        curve.effect.row(bin) = found.predict(background, stop).outputs().leftCols(outputs).colwise().mean();
    }
    return curve;
}

} // namespace

AnsweredRows AnsweredRows::pick(const std::vector<int>& places) const
{
    AnsweredRows picked{
        {}, labels.pick(places), answers.pick(places), ofTeacher.size() > 0 ? ofTeacher.pick(places) : Answers()};
    for (const int place : places) {
        picked.rows.push_back(rows[place]);
        if (!bundles.empty())
            picked.bundles.push_back(bundles[place]);
    }
    return picked;
}

std::vector<int> AnsweredRows::independentPlaces() const
{
    return MinGroup{1, bundles}.onePerSubject(indices(size()));
}

int Findings::importantFeatures() const
{
    const auto count = std::ranges::count_if(
        ranked, [](const RankedFeature& own) { return own.importance >= leastPicturedImportance; });
    return std::min({std::max(2, static_cast<int>(count)), mostPicturedCurves, static_cast<int>(curves.size())});
}

AnsweredRows Findings::heldOutAmong(const std::vector<int>& rows) const
{
    std::vector<int> places;
    for (const int row : rows) {
        if (placeHeldOut[row] >= 0)
            places.push_back(placeHeldOut[row]);
    }
    return heldOut.pick(places);
}

int Findings::outputFor(const std::vector<int>& rows) const
{
    const int classes = data->training.labels.classCount();
    if (classes <= 2)
        return std::max(0, result.written.rarerClass());
    std::vector<int> sizes(classes);
    for (const int row : rows)
        ++sizes[RealRows(*data).label(row)];
    return static_cast<int>(std::ranges::max_element(sizes) - sizes.begin());
}

std::vector<int> Findings::unveiled(std::vector<int> rows) const
{
    if (!data->veiledClasses.empty())
        std::erase_if(rows, [&](int row) { return data->isVeiled(RealRows(*data).label(row)); });
    return rows;
}

Findings findingsOf(const Run& run, const SnapshotPtr& snapshot, const StopToken& stop)
{
    Findings found{run.data(), snapshot, exportStep(run, *snapshot, run.request(), stop), {}};
    stop.check();
    const Dataset& data = *found.data;
    const PreparedContext prepared = run.model().model.prepare(found.points(), stop);
    found.predict = predictionOf(prepared);
    found.group = RealRows(data).minGroup();
    found.answers = answersToRealRows(found.predict, data, run.settings().forVote, stop);
    addHeldOutRows(found, run, stop);
    addGroups(found);

    const Eigen::ArrayXf importance = importanceOf(prepared, data.training, stop);
    found.order = largestOf({importance.begin(), importance.end()}, importance.size());
    for (const int feature : std::span(found.order).first(std::min(mostRankedFeatures, found.order.size()))) {
        stop.check();
        found.ranked.push_back(rankedFeatureOf(found, feature, importance[feature]));
    }
    found.curves = effectCurvesOf(found, run.settings().forVote ? mostCurves : Findings::mostPicturedCurves,
                                  indices(RealRows(data).count()), stop);
    return found;
}

std::vector<EffectCurve> effectCurvesOf(const Findings& findings, int count, const std::vector<int>& rows,
                                        const StopToken& stop)
{
    const std::vector<int> shown = findings.unveiled(rows);
    const int affordable = findings.points().parameters.areForVote() ? 200 : 40;
    const Matrix background =
        RealRows(*findings.data).pick(shown, std::clamp(4000 / findings.points().columns(), 16, affordable)).features;
    std::vector<EffectCurve> curves(std::min<std::size_t>(count, findings.ranked.size()));
    for (std::size_t rank = 0; rank < curves.size(); ++rank)
        curves[rank] = effectCurveOf(findings, findings.ranked[rank], shown, background, stop);
    return curves;
}

Answers answersToRealRows(const Predict& predict, const Dataset& data, bool isVote, const StopToken& stop)
{
    const RealRows real(data);
    const int width = std::max({20, data.training.columns(), data.training.labels.classCount()});
    return predict(real.pick(indices(std::min(real.count(), isVote ? 4'000'000 / width : 4000))).features, stop);
}

} // namespace icd
