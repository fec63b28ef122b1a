#pragma once

#include "core/distill/recipe.h"
#include "core/distill/task.h"
#include "core/model/context_gradient.h"
#include "core/model/model.h"

namespace icd {

/// What the points are trained to do. The distiller asks it for a gradient, and knows nothing else of the loss.
class Objective {
public:
    virtual ~Objective() = default;

    /// `points` [n, columns] are along the curves. Whatever is random depends on `step` alone, so that a step which is
    /// stopped leaves no trace.
    virtual ContextGradient gradient(int step, const at::Tensor& points, const ContextLayout& layout,
                                     const StopToken& stop) = 0;
    /// The step of the last gradient has been taken.
    virtual void accept(const at::Tensor& rowLosses) = 0;

    /// What it has learnt from earlier steps, for a saved run.
    virtual Matrix memory() const = 0;
    virtual void restore(const Matrix& memory) = 0;
};

/// The one that the recipe asks for.
std::unique_ptr<Objective> makeObjective(const Model& model, const DistillTask& task, const DistillSettings& settings,
                                         const std::vector<ColumnCurve>& curves);

} // namespace icd
