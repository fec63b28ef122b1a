#include "core/pipeline/predict/predictor.h"

namespace icd {

FittedContext FittedContext::of(const Run& run, const Snapshot& snapshot)
{
    const Encoding& encoding = run.data()->encoding;
    return {encoding, run.exported(snapshot), run.model(), run.decision()};
}

Predictor::Predictor(const FittedContext& context, const StopToken& stop)
    : m_prepared(context.model.model.prepare(context.points, stop))
{
}

Matrix Predictor::answers(const Matrix& rows, const StopToken& stop, double interval) const
{
    Matrix answers = m_prepared.answers(rows, stop, interval);
    if (!answers.allFinite())
        throw InputError("not-finite", "The model's answers are not finite, as happens with extremely large numbers",
                         "rescale the context's columns");
    return answers;
}

} // namespace icd
