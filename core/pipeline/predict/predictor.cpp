#include "core/pipeline/predict/predictor.h"

#include "core/nn/architectures/foreign.h"
#include "core/serving/predict/prediction_job.h"

namespace icd {

NamedModel suitedTo(NamedModel model, const Encoding& encoding)
{
    if (!model.model.info().isForeign())
        return model;
    std::vector<ForeignColumn> columns(encoding.features.size());
    std::ranges::transform(encoding.features, columns.begin(), [](const FeatureEncoding& own) {
        return ForeignColumn{own.mean, own.scale, static_cast<int>(own.categories.size()), own.missingCode};
    });
    model.model = inUnits(model.model, std::move(columns));
    return model;
}

Predictor::Predictor(FittedContext context, const NamedModel& model, const StopToken& stop)
    : m_context(std::move(context)), m_model(suitedTo(model, m_context.encoding)),
      m_prepared(m_model.model.prepare(m_context.points, stop))
{
    if (m_model.model.info().isVote() && m_context.points.parameters.areForVote())
        m_formula.emplace(m_context.points);
}

Predictor Predictor::open(FittedContext context, const std::string& wish, Device device, const StopToken& stop)
{
    const NamedModel model = reopenModel(wish, context.model, device);
    if (!context.model.sha256.empty() && context.model.sha256 != model.sha256)
        context.notes.push_back(
            {"other-weights",
             fmt::format("The export was distilled with other weights than those of {}, and may serve them less well",
                         model.title)});
    return {std::move(context), model, stop};
}

Answers Predictor::answers(const Matrix& rows, const StopToken& stop, double interval) const
{
    stop.check();
    return checkedAnswers(m_formula ? m_formula->answers(rows, interval, computeThreads())
                                    : m_prepared.answers(rows, stop, interval));
}

} // namespace icd
