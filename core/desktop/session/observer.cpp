#include "core/desktop/session/observer.h"

#include "core/desktop/session/analysis.h"
#include "core/pipeline/update/joining.h"

namespace icd {
namespace {

constexpr int quickTestRows = 1000;
constexpr int fullTestRows = 100'000;
constexpr double quickMapSeconds = 0.011;
constexpr double sharpMapSeconds = 3;

} // namespace

void Observer::Subject::show(const SnapshotPtr& snapshot)
{
    if (snapshot == pane.snapshot)
        return;
    pane.snapshot = snapshot;
    predict = {};
    map = evaluation = Quality::Stale;
}

const Predict& Observer::Subject::prediction(const StopToken& stop)
{
    if (!predict) {
        points = exportedBy != nullptr ? asExported(pane.snapshot->context, *exportedBy) : pane.snapshot->context;
        predict = predictionOf(model.value().prepare(points, stop));
    }
    return predict;
}

void Observer::watch(const Run& run, const Overview& overview)
{
    Observer fresh;
    fresh.m_run = &run;
    fresh.m_overview = &overview;
    fresh.m_learners = std::move(m_learners);
    fresh.m_learners.follow(run);
    fresh.m_main.model = run.model().model;
    fresh.m_main.exportedBy = &run.data()->encoding;
    fresh.m_main.pane.title = "Distilled points, " + run.model().title;
    if (m_view.data == run.data()) { // The old map stays up until the new one is ready, which avoids a flash.
        fresh.m_view = m_view;
        fresh.m_baselineModel = m_baselineModel;
        fresh.m_main.pane.map = m_main.pane.map;
    }
    *this = std::move(fresh);
}

void Observer::redecide()
{
    m_explanationIsFresh = false;
    for (Subject* subject : {&m_main, &m_baseline}) {
        subject->map = Quality::Stale;
        if (!subject->pane.evaluation)
            continue;
        Evaluation evaluation = *subject->pane.evaluation;
        evaluation.mistakes = mistakesOf(evaluation.answers, m_run->data()->test.labels, m_run->decision());
        subject->pane.evaluation = std::make_shared<const Evaluation>(std::move(evaluation));
    }
}

void Observer::show(const SnapshotPtr& snapshot)
{
    const SnapshotPtr previous = m_main.pane.snapshot;
    if (snapshot == previous)
        return;
    m_main.show(snapshot);
    m_probeIsFresh = m_relianceIsFresh = m_reportIsFresh = m_explanationIsFresh = false;
    const bool resized = !previous || previous->context.size() != snapshot->context.size();
    m_nearby.reset();
    if (resized) {
        m_explanation.reset();
        m_probe.reset();
        m_report.reset();
    }
    if (resized || m_view.baseline == Baseline::OtherModel)
        updateBaseline();
}

void Observer::adopt(const Findings& findings)
{
    if (m_main.predict && m_main.points.parameters.errorQuantiles != findings.points().parameters.errorQuantiles) {
        m_main.map = Quality::Stale;
        m_probeIsFresh = m_explanationIsFresh = false;
    }
    m_main.points = findings.points();
    m_main.predict = findings.predict;
}

void Observer::compareWith(const ShelvedRun* other)
{
    const ShelvedRun earlier = std::exchange(m_compared, other != nullptr ? *other : ShelvedRun());
    if (m_view.baseline == Baseline::ComparedRun && earlier.findings != m_compared.findings) {
        m_baseline = {};
        updateBaseline();
    }
}

void Observer::request(const ViewRequest& view, const std::optional<NamedModel>& baselineModel)
{
    const ViewRequest old = std::exchange(m_view, view);
    m_baselineModel = baselineModel;
    if (view.row != old.row)
        m_explanation.reset();
    if (view.row != old.row || view.whatIf != old.whatIf) {
        m_explanationIsFresh = false;
        m_dueAt[Explanation] = 0; // Someone is waiting for it.
    }
    if (view.plane != old.plane) {
        m_main.pane.map = m_baseline.pane.map = nullptr;
        m_nearby.reset();
    }
    if (view.plane != old.plane || view.region != old.region || view.slices != old.slices)
        m_main.map = m_baseline.map = Quality::Stale;
    if (view.plane != old.plane || view.hover != old.hover || view.hoveredRow != old.hoveredRow ||
        view.slices != old.slices)
        m_probeIsFresh = m_relianceIsFresh = false;
    if (!view.hover || view.plane != old.plane)
        m_probe.reset();
    if (view.selected != old.selected) {
        m_report.reset();
        m_reportIsFresh = false;
    }
    if (view.baseline != old.baseline || view.baselineName != old.baselineName) {
        m_baseline = {};
        updateBaseline();
    }
}

bool Observer::fitBaseline(const Learner& learner, const StopToken& stop)
{
    m_learners.fit(learner, *m_run, stop);
    if (m_view.baseline == Baseline::Learner && !m_baseline.pane.snapshot)
        updateBaseline();
    return m_learners.find(learner.name) != nullptr;
}

void Observer::updateBaseline()
{
    const SnapshotPtr& shown = m_main.pane.snapshot;
    m_baseline.model = m_baselineModel                           ? m_baselineModel->model
                       : m_view.baseline == Baseline::RandomRows ? m_run->baselineModel().model
                                                                 : m_run->model().model;
    if (m_view.baseline == Baseline::RandomRows) {
        m_baseline.pane.title = "As many random rows";
        m_baseline.show(snapshotOf(m_run->randomRowsFor(shown->context)));
    } else if (m_view.baseline == Baseline::StartingRows) {
        m_baseline.pane.title = "The starting rows";
        m_baseline.show(m_run->history().at(0));
    } else if (m_view.baseline == Baseline::OtherModel && m_baselineModel) {
        m_baseline.pane.title = "The same points, " + m_baselineModel->title;
        m_baseline.show(shown);
    } else if (const std::shared_ptr<const Findings> other = m_compared.findings;
               other && m_view.baseline == Baseline::ComparedRun) {
        const std::shared_ptr<const Dataset> data = m_run->data();
        const auto inOwnTerms = [=](const Answers& answers) {
            return recoded(answers, other->data->encoding, data->encoding);
        };
        Context points(
            {translated(other->points().features, other->data->encoding, data->encoding), other->points().labels});
        if (points.isRegression())
            points.labels =
                shown->context.labels.withNumbers(inOwnTerms(Answers::ofNumbers(points.labels.targets())).numbers());
        m_baseline.pane.title = m_compared.title;
        m_baseline.show(snapshotOf(std::move(points)));
        m_baseline.predict = [=](const Matrix& rows, const StopToken& stop) {
            return inOwnTerms(other->predict(translated(rows, data->encoding, other->data->encoding), stop));
        };
        // Its export may have learnt the test rows.
        m_baseline.pane.evaluation = std::make_shared<const Evaluation>(
            evaluate([&](const Matrix&, const StopToken&) { return inOwnTerms(other->test.answers); }, data->test,
                     m_run->decision(), {}));
        m_baseline.evaluation = Quality::Full;
    } else if (const FittedLearner* fitted =
                   m_view.baseline == Baseline::Learner ? m_learners.find(m_view.baselineName) : nullptr) {
        m_baseline.pane.title = "Rival: " + learnerNamed(m_view.baselineName).title;
        m_baseline.show(snapshotOf(fitted->points.size() > 0 ? fitted->points : shown->context.select({})));
        m_baseline.predict = fitted->predict;
    }
}

bool Observer::work(bool playing, const Interruptions& interruptions)
{
    const double now = m_clock.seconds();

    std::optional<Chore> next;
    for (const Chore chore : {Explanation, Maps, Probabilities, Evaluations, Reliance, Report}) {
        // The first that is due. At rest, if none is, the one that will be due soonest.
        const bool isSooner = !next || (m_dueAt[*next] > now && m_dueAt[chore] < m_dueAt[*next]);
        if (isStale(chore) && isSooner && (!playing || m_dueAt[chore] <= now))
            next = chore;
    }
    if (!playing && isStale(Explanation))
        next = Explanation;
    if (!next)
        return false;

    perform(*next, interruptions);
    // A projection says less than a whole boundary does, so it gets less of the time. Quick steps leave more of it.
    const double mapShare = m_run->stepSeconds() < quickMapSeconds ? 0.5 : 1.0 / 3;
    const double share = *next == Maps && !m_view.plane.hidesColumns() ? mapShare : 0.08;
    m_dueAt[*next] = now + (m_clock.seconds() - now) / share;
    return true;
}

void Observer::describe(Frame& frame) const
{
    frame.main = m_main.pane;
    frame.baseline = m_baseline.pane;
    frame.baselines = m_learners.scores();
    frame.plane = m_view.plane;
    frame.probe = m_probe;
    frame.point = m_report;
    frame.explanation = m_explanation;
}

bool Observer::isStale(Chore chore) const
{
    const auto either = [&](Quality Subject::* quality) {
        return m_main.*quality == Quality::Stale || (m_baseline.pane.snapshot && m_baseline.*quality == Quality::Stale);
    };
    switch (chore) {
    case Explanation:
        return m_view.data == m_run->data() && m_view.row >= 0 && !m_explanationIsFresh;
    case Maps:
        return wantsMaps() && m_view.showsStage && either(&Subject::map);
    case Probabilities:
        return m_view.hover && !m_probeIsFresh;
    case Evaluations:
        return either(&Subject::evaluation);
    case Reliance:
        return m_probe && !m_probe->isOfNearbyRows && m_probeIsFresh && !m_relianceIsFresh;
    default:
        return m_view.selected >= 0 && m_view.selected < m_main.pane.snapshot->context.size() && !m_reportIsFresh;
    }
}

void Observer::perform(Chore chore, const Interruptions& interruptions)
{
    const Model& model = m_run->model().model;
    if (chore == Maps || chore == Evaluations) {
        for (Subject* subject : {&m_main, &m_baseline}) {
            if (subject->pane.snapshot && chore == Maps && subject->map == Quality::Stale)
                updateMap(*subject, Quality::Quick, interruptions.urgent);
            if (subject->pane.snapshot && chore == Evaluations && subject->evaluation == Quality::Stale)
                updateEvaluation(*subject, Quality::Quick, interruptions.urgent);
        }
    } else if (chore == Probabilities) {
        probe(interruptions.urgent);
    } else if (chore == Explanation) {
        const Predict& predict = m_main.prediction(interruptions.urgent);
        m_explanation = std::make_shared<const RowExplanation>(
            explainRow(*m_run, m_main.points, predict, m_view, interruptions.urgent));
        m_explanationIsFresh = true;
    } else if (chore == Reliance) {
        Probe fuller = *m_probe;
        fuller.reliance = relianceAt(model, m_main.points, hoveredRow(), predictedClasses(fuller.answers.outputs())[0],
                                     interruptions.any);
        m_probe = std::make_shared<const Probe>(std::move(fuller));
        m_relianceIsFresh = true;
    } else {
        m_report = std::make_shared<const PointReport>(reportOnPoint(
            model, *m_run->data(), m_main.pane.snapshot->heldOutContext(), m_view.selected, interruptions.any));
        m_reportIsFresh = true;
    }
}

bool Observer::refine(const StopToken& stop)
{
    const auto refineOne = [&](Subject& subject) {
        const bool lacksMap = wantsMaps() && subject.map != Quality::Full;
        if (!subject.pane.snapshot || (!lacksMap && subject.evaluation == Quality::Full))
            return false;
        if (lacksMap)
            updateMap(subject, subject.map == Quality::Stale ? Quality::Quick : Quality::Full, stop);
        else
            updateEvaluation(subject, Quality::Full, stop);
        return true;
    };
    return refineOne(m_main) || refineOne(m_baseline);
}

void Observer::updateMap(Subject& subject, Quality quality, const StopToken& stop)
{
    const Predict& predict = subject.prediction(stop);
    // A quick map takes about half a step, so that most steps get one within a third of the time.
    const double seconds =
        quality == Quality::Full ? sharpMapSeconds : std::max(quickMapSeconds, m_run->stepSeconds() / 2);
    const double affordable = subject.secondsPerQuery > 0 ? seconds / subject.secondsPerQuery : 0;
    MapDetail detail = quality == Quality::Full ? sharpMap : liveMap;
    detail.queries = static_cast<int>(std::clamp<double>(affordable, 250, detail.queries));
    if (subject.pane.snapshot->context.labels.strataCount() > 32) // A grid holds a score for each class.
        detail.side = (detail.side + 1) / 2;

    const Stopwatch watch;
    subject.pane.map =
        std::make_shared<const DecisionMap>(mapOfView(predict, *m_overview, m_view, m_run->decision(), detail, stop));
    subject.pane.mapped = subject.pane.snapshot.get();
    subject.map = quality;
    const double measured = watch.seconds() / subject.pane.map->queries;
    subject.secondsPerQuery =
        subject.secondsPerQuery > 0 ? std::lerp(subject.secondsPerQuery, measured, 0.3) : measured;
}

void Observer::updateEvaluation(Subject& subject, Quality quality, const StopToken& stop)
{
    const LabelledRows& test = m_run->data()->test;
    const LabelledRows rows = test.head(quality == Quality::Full ? fullTestRows : quickTestRows);
    const Context& context = m_run->testable(*subject.pane.snapshot);
    const bool isShown = &context == &subject.pane.snapshot->context;
    Evaluation evaluation = evaluate(
        isShown ? subject.prediction(stop)
                : predictionOf(subject.model.value().prepare(asExported(context, m_run->data()->encoding), stop)),
        rows, m_run->decision(), stop);

    subject.pane.evaluation = std::make_shared<const Evaluation>(std::move(evaluation));
    subject.evaluation = test.size() <= quickTestRows ? Quality::Full : quality;
}

void Observer::probe(const StopToken& stop)
{
    const Predict& predict = m_main.prediction(stop);
    Probe found{m_view.hover.value(), {}, {}, m_view.hoveredRow, m_view.hoveredRow < 0 && usesNearbyRows(m_view)};
    if (found.isOfNearbyRows) {
        if (!m_nearby) // From as many rows as the map under it.
            m_nearby = nearbyAnswersOf(
                predict, *m_overview, m_view.plane,
                m_main.map == Quality::Quick ? m_main.pane.map->queries : m_overview->training.size(), stop);
        found.answers = {m_run->data()->training.task(), m_nearby->at(found.position.transpose())};
    } else {
        found.answers = predict(hoveredRow(), {});
        found.reliance = m_probe ? m_probe->reliance : std::vector<float>();
    }
    m_probe = std::make_shared<const Probe>(std::move(found));
    m_probeIsFresh = true;
}

Matrix Observer::hoveredRow() const
{
    if (m_view.hoveredRow >= 0)
        return RealRows(*m_run->data()).pick({m_view.hoveredRow}).features;
    const Eigen::Vector2f position = m_view.hover.value();
    return m_view.plane.lift(Matrix{{position.x(), position.y()}});
}

} // namespace icd
