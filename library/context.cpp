#include "icd/context.h"

#include "core/data/encoding/queries.h"
#include "core/data/reading/formats.h"
#include "core/nn/tensors/allocation.h"
#include "core/serving/export/parameters_json.h"
#include "library/boundary.h"
#include "library/fitted.h"

namespace icd {

namespace {

class RunStep final : public v2::Step {
public:
    explicit RunStep(Run& run) : m_run(run) {}

    int number() const override { return m_run.history().last()->step; }
    double shareDone() const override { return m_run.shareDone(); }
    v2::Columns points() const override
    {
        return publicColumns(m_run.history().last()->context, m_run.data()->encoding);
    }

    void setPoints(const v2::Columns& points) override
    {
        asPublic([&] {
            const Context& before = m_run.history().last()->context;
            Context edited(
                QueryReader(m_run.data()->encoding).points(sourceOf(points, "the points")->readAll({}, {}, anyRows)));
            DetachedParameters::of(asExported(before, m_run.data()->encoding)).attachTo(edited, true);
            m_run.edit(number(), edited, std::vector<bool>(edited.size()));
            m_run.forgetEarlierSteps(); // A program's edit may be a rule that the result must keep.
        });
    }

private:
    Run& m_run;
};

Monitor monitorOf(const v2::Options& options)
{
    if (!options.progress)
        return {};
    const auto report = [&options](Run& run) {
        RunStep step(run);
        return options.progress(step);
    };
    return {.afterStep = report, .seesEveryStep = true};
}

} // namespace

struct v2::Context::State : Fitted {
    Machine machine;

    static Context of(const Machine& machine, const std::function<Fitted(Device)>& compute)
    {
        return Context(std::make_shared<const State>(
            State{asPublic([&] { return computeApart(machine.threads, machine.device, compute); }), machine}));
    }

    static Context fitTo(const std::string& source, const OpenSource& open, const Options& options)
    {
        return of(options.machine, [&](Device device) {
            Run run = startRun(requestOf(options, source), device, {}, {open});
            return Fitted::of(run, monitorOf(options), options.machine.device);
        });
    }

    Predictions answer(const OpenSource& open, const Reading& reading, double interval) const
    {
        return asPublic([&] {
            return computeApart(machine.threads, machine.device,
                                [&](Device) { return predict(open, reading, interval); });
        });
    }

    static std::optional<RegressionScores> measuredNumbers(const Scores& scores)
    {
        if (!scores.isRegression() || std::isnan(scores.numbers().rmse))
            return {};
        const NumberScores& own = scores.numbers();
        return RegressionScores{own.r2, own.rmse, own.mae, own.coverage};
    }

    static std::optional<TestScores> measured(const Scores& scores)
    {
        if (scores.isRegression() || std::isnan(scores.classes().accuracy))
            return {};
        const ClassScores& own = scores.classes();
        return TestScores{own.auc, own.f1, own.accuracy};
    }
};

v2::Context v2::Context::fit(const Columns& table, const Options& options)
{
    return State::fitTo("the table", [&](const Dialect&) { return sourceOf(table, "the table"); }, options);
}

v2::Context v2::Context::fitFile(const std::string& path, const Options& options)
{
    return State::fitTo(path, {}, options);
}

v2::Context v2::Context::merge(const Options& options)
{
    return State::fitTo({}, {}, options);
}

v2::Context v2::Context::load(const std::string& path, const Machine& machine)
{
    return State::of(machine, [&](Device device) { return Fitted::of(readExport(path), device); });
}

void v2::Context::save(const std::string& path) const
{
    asPublic([&] { m_state->save(path); });
}

v2::Predictions v2::Context::predict(const Columns& queries, const Reading& reading, double interval) const
{
    return m_state->answer([&](const Dialect&) { return sourceOf(queries, "the queries"); }, reading, interval);
}

v2::Predictions v2::Context::predictFile(const std::string& path, const Reading& reading, double interval) const
{
    return m_state->answer([&](const Dialect& dialect) { return openSource({path}, dialect); }, reading, interval);
}

v2::Columns v2::Context::points() const
{
    return m_state->points();
}

const std::vector<std::string>& v2::Context::classes() const
{
    return m_state->context().encoding.classes();
}

const std::string& v2::Context::model() const
{
    return m_state->predictor.model().name;
}

std::vector<v2::Note> v2::Context::notes() const
{
    return publicNotes(m_state->notes());
}

std::optional<TestScores> v2::Context::scores() const
{
    return State::measured(m_state->assessment.distilled);
}

std::optional<TestScores> v2::Context::randomScores() const
{
    return State::measured(m_state->assessment.random);
}

std::optional<v2::RegressionScores> v2::Context::regressionScores() const
{
    return State::measuredNumbers(m_state->assessment.distilled);
}

std::optional<v2::RegressionScores> v2::Context::randomRegressionScores() const
{
    return State::measuredNumbers(m_state->assessment.random);
}

void v2::tuneAllocator()
{
    tuneAllocation();
}

} // namespace icd
