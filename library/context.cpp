#include "icd/context.h"

#include "core/data/reading/formats.h"
#include "core/nn/tensors/allocation.h"
#include "library/boundary.h"
#include "library/fitted.h"

namespace icd {

struct v2::Context::State : Fitted {
    Machine machine;
    std::vector<std::string> classes = loaded.context.encoding.namedClasses();

    static Context of(const Machine& machine, const std::function<Fitted(Device)>& compute)
    {
        return Context(std::make_shared<const State>(
            State{asPublic([&] { return computeApart(machine.threads, machine.device, compute); }), machine}));
    }

    static Context fitTo(const OpenSource& open, const Options& options)
    {
        return of(options.machine, [&](Device device) { return fit(open, options, device); });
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
        return std::isnan(scores.rmse)
                   ? std::nullopt
                   : std::optional(RegressionScores{scores.r2, scores.rmse, scores.mae, scores.coverage});
    }

    static std::optional<TestScores> measured(const Scores& scores)
    {
        return std::isnan(scores.accuracy) ? std::nullopt
                                           : std::optional(TestScores{scores.auc, scores.f1, scores.accuracy});
    }
};

v2::Context v2::Context::fit(const Columns& table, const Options& options)
{
    return State::fitTo([&](const Dialect&) { return sourceOf(table, "the table"); }, options);
}

v2::Context v2::Context::fitFile(const std::string& path, const Options& options)
{
    return State::fitTo([&](const Dialect& dialect) { return openSource({path}, dialect); }, options);
}

v2::Context v2::Context::merge(const Options& options)
{
    return State::fitTo({}, options);
}

v2::Context v2::Context::load(const std::string& path, const Machine& machine)
{
    return State::of(machine, [&](Device device) { return Fitted::of(readExportRows(path), device); });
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
    return publicColumns(m_state->loaded.context.points, m_state->loaded.context.encoding);
}

const std::vector<std::string>& v2::Context::classes() const
{
    return m_state->classes;
}

const std::string& v2::Context::model() const
{
    return m_state->loaded.context.model.name;
}

std::vector<v2::Note> v2::Context::notes() const
{
    return publicNotes(m_state->loaded.notes);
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
