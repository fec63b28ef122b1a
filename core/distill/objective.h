#pragma once

#include "core/distill/recipe.h"
#include "core/distill/teacher/teacher.h"
#include "core/nn/model/context_gradient.h"
#include "core/nn/model/model.h"

namespace icd {

/// What the points are trained to do. The distiller asks it for a gradient, and knows nothing else of the loss.
class Objective {
public:
    virtual ~Objective() = default;

    /// `points` [n, columns] are along the curves. Whatever is random depends on `step` alone, so that a step which is
    /// stopped leaves no trace.
    virtual ContextGradient gradient(int step, const at::Tensor& points, const ContextLayout& layout,
                                     const StopToken& stop) = 0;

    /// The rows of a step, which `gradient` draws by itself.
    virtual const QueryBatch& draw(int step) = 0;

    /// The step of the last gradient has been taken.
    virtual void accept(const at::Tensor& rowLosses) = 0;

    /// Its own measure of a context, if it has a steadier one than the validation scores of `rows` rows.
    virtual std::optional<float> heldOutLoss(const Context& /*points*/, const PreparedContext& /*context*/,
                                             const Scores& /*validation*/, int /*rows*/,
                                             const StopToken& /*stop*/) const
    {
        return {};
    }

    /// What it has learnt from earlier steps, for a saved run.
    virtual Matrix memory() const = 0;
    virtual void restore(const Matrix& memory) = 0;
};

/// With the points as its context, the model is to predict the training rows' labels, as in the paper, or else the
/// teacher's targets. Portable rows are to serve an ensemble of simple learners in the same way.
std::unique_ptr<Objective> objectiveFor(const Model& model, const DistillProblem& problem,
                                        const DistillSettings& settings, const std::vector<ColumnCurve>& curves);

} // namespace icd
