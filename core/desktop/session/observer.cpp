#include "core/desktop/session/observer.h"

#include "core/desktop/session/analysis.h"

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
    if (!predict)
        predict = predictionOf(model.value().prepare(pane.snapshot->context, stop));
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
    m_inspector.outdate(false);
    for (Subject* subject : {&m_main, &m_baseline}) {
        subject->map = Quality::Stale;
        if (!subject->pane.evaluation)
            continue;
        Evaluation evaluation = *subject->pane.evaluation;
        applyDecision(evaluation, m_run->data()->test.labels, m_run->decision());
        subject->pane.evaluation = std::make_shared<const Evaluation>(std::move(evaluation));
    }
}

void Observer::show(const SnapshotPtr& snapshot)
{
    const SnapshotPtr previous = m_main.pane.snapshot;
    if (snapshot == previous)
        return;
    m_main.show(snapshot);
    m_probeIsFresh = m_relianceIsFresh = m_reportIsFresh = false;
    m_distances.reset();
    const bool resized = !previous || previous->context.size() != snapshot->context.size();
    m_nearby.reset();
    m_inspector.outdate(resized);
    if (resized) {
        m_probe.reset();
        m_report.reset();
    }
    if (resized || m_view.baseline == Baseline::OtherModel)
        updateBaseline();
}

void Observer::request(const ViewRequest& view, const std::optional<NamedModel>& baselineModel)
{
    const ViewRequest old = std::exchange(m_view, view);
    m_baselineModel = baselineModel;
    m_inspector.request(old, view);
    if (view.row != old.row || view.whatIf != old.whatIf) // Someone is waiting for it.
        m_dueAt[Explanation] = 0;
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
    // Refining a point that is being dragged would only hold up its next position.
    const bool isPreview = m_main.pane.snapshot->edited && !m_main.pane.snapshot->validation;
    std::optional<Chore> next;
    for (const Chore chore : {Explanation, Maps, Probabilities, Evaluations, Reliance, Report, Cards}) {
        // The first that is due. At rest, if none is, the one that will be due soonest.
        const bool isSooner = !next || (m_dueAt[*next] > now && m_dueAt[chore] < m_dueAt[*next]);
        if (isStale(chore) && isSooner && (!playing || m_dueAt[chore] <= now))
            next = chore;
    }
    if (!playing && isStale(Explanation))
        next = Explanation;
    if (!next)
        return !playing && !isPreview && refine(interruptions.any);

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
    frame.distances = m_distances;
    m_inspector.describe(frame);
}

bool Observer::isStale(Chore chore) const
{
    const auto either = [&](Quality Subject::* quality) {
        return m_main.*quality == Quality::Stale || (m_baseline.pane.snapshot && m_baseline.*quality == Quality::Stale);
    };
    switch (chore) {
    case Explanation:
        return m_view.data == m_run->data() && m_inspector.owesExplanation(m_view);
    case Cards:
        return m_inspector.owesCards(m_view);
    case Maps:
        return wantsMaps() && either(&Subject::map);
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
    const Context& context = m_main.pane.snapshot->context;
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
        // A test row is set against its label, and listed among the mistakes, by points that have not learnt it.
        const Context& tested = m_run->testable(*m_main.pane.snapshot);
        if (&tested != &context && RealRows(*m_run->data()).testRowOf(m_view.row) >= 0)
            m_inspector.explainRow(
                {*m_run, *m_overview, m_view, tested, predictionOf(model.prepare(tested, interruptions.urgent))},
                interruptions.urgent);
        else
            m_inspector.explainRow(scope(interruptions.urgent), interruptions.urgent);
    } else if (chore == Cards) {
        m_inspector.makeCards(scope(interruptions.urgent), interruptions.urgent);
    } else if (chore == Reliance) {
        Probe fuller = *m_probe;
        fuller.reliance =
            relianceAt(model, context, hoveredRow(), predictedClasses(fuller.answers.outputs())[0], interruptions.any);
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
    for (Subject* subject : {&m_main, &m_baseline}) {
        if (subject->pane.snapshot && wantsMaps() && subject->map != Quality::Full) {
            updateMap(*subject, Quality::Full, stop);
            return true;
        }
        if (subject->pane.snapshot && subject->evaluation != Quality::Full) {
            updateEvaluation(*subject, Quality::Full, stop);
            return true;
        }
    }
    if (!m_main.pane.evaluation->intervals) {
        addIntervals(stop);
        return true;
    }
    if (!m_view.wantsDistances || m_distances)
        return m_inspector.refine(scope(stop), stop);
    m_distances = std::make_shared<const std::vector<float>>(
        distancesToNearest(m_main.pane.snapshot->context.features, m_run->data()->training.features, stop));
    return true;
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
    Evaluation evaluation =
        evaluate(isShown ? subject.prediction(stop) : predictionOf(subject.model.value().prepare(context, stop)), rows,
                 m_run->decision(), stop);
    if (&subject == &m_main) {
        const std::pair key(context.size(), rows.size());
        if (!m_randomScores.contains(key))
            m_randomScores[key] =
                m_run->baselineModel().model.score(m_run->randomRowsFor(context, 0, stop), rows, stop);
        evaluation.randomScores = m_randomScores[key];
    }
    subject.pane.evaluation = std::make_shared<const Evaluation>(std::move(evaluation));
    subject.evaluation = test.size() <= quickTestRows ? Quality::Full : quality;
}

void Observer::addIntervals(const StopToken& stop)
{
    Evaluation evaluation = *m_main.pane.evaluation;
    const Dataset& data = *m_run->data();
    const std::vector<int> bundles =
        data.ownTest ? std::vector<int>() : bundlesOf(*data.table, data.group, data.split.test);
    evaluation.intervals =
        comparePaired(evaluation.answers, {evaluation.answers}, data.test.head(evaluation.rows).labels, stop, bundles)
            .ownIntervals;
    m_main.pane.evaluation = std::make_shared<const Evaluation>(std::move(evaluation));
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

Inspector::Scope Observer::scope(const StopToken& stop)
{
    return {*m_run, *m_overview, m_view, m_main.pane.snapshot->context, m_main.prediction(stop)};
}

Matrix Observer::hoveredRow() const
{
    if (m_view.hoveredRow >= 0)
        return RealRows(*m_run->data()).pick({m_view.hoveredRow}).features;
    const Eigen::Vector2f position = m_view.hover.value();
    return m_view.plane.lift(Matrix{{position.x(), position.y()}});
}

} // namespace icd
