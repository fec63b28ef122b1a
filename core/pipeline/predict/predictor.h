#pragma once

#include "core/nn/catalogue/catalogue.h"
#include "core/serving/export/fitted_context.h"
#include "core/serving/predict/vote_formula.h"

namespace icd {

/// The model itself, unless it is foreign: then it is told the encoding's units.
NamedModel suitedTo(NamedModel model, const Encoding& encoding);

/// A fitted context that a model has read, and that now answers queries a batch at a time.
class Predictor {
public:
    Predictor(FittedContext context, const NamedModel& model, const StopToken& stop = {});
    /// Opens the model too. `wish` is `automaticModel` for the context's own.
    static Predictor open(FittedContext context, const std::string& wish, Device device, const StopToken& stop = {});

    const FittedContext& context() const { return m_context; }
    const NamedModel& model() const { return m_model; }
    const PreparedContext& prepared() const { return m_prepared; }

    /// Under vote: what answers, and what other formats are written from.
    const std::optional<VoteFormula>& formula() const { return m_formula; }

    /// To encoded rows. Throws InputError unless they are finite.
    Answers answers(const Matrix& rows, const StopToken& stop = {}, double interval = usualInterval) const;

private:
    FittedContext m_context;
    NamedModel m_model;
    PreparedContext m_prepared;
    std::optional<VoteFormula> m_formula;
};

} // namespace icd
