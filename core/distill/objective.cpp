#include "core/distill/objective.h"

#include "core/distill/batches.h"

namespace icd {
namespace {

/// The paper's: with the points as its context, the model is to predict the training rows' labels.
class LabelObjective final : public Objective {
public:
    LabelObjective(const Model& model, const DistillTask& task, const DistillSettings& settings,
                   const std::vector<ColumnCurve>& curves)
        : m_model(model), m_target(task.target), m_batches(task.training, curves, settings, model.network().options()),
          m_budget(MemoryBudget::forDevice(model.network().options().device()))
    {
    }

    ContextGradient gradient(int step, const at::Tensor& points, const ContextLayout& layout,
                             const StopToken& stop) override
    {
        m_batch = m_batches.draw(step);
        m_batch.queries.target = &m_target;
        return contextGradient(m_model.network(), points, layout, m_batch.queries, m_budget, stop);
    }

    void accept(const at::Tensor& rowLosses) override { m_batches.noteLosses(m_batch, rowLosses); }
    Matrix memory() const override { return m_batches.difficulty(); }
    void restore(const Matrix& memory) override { m_batches.setDifficulty(memory); }

private:
    Model m_model;
    const Target& m_target;
    Batches m_batches;
    Batch m_batch;
    MemoryBudget m_budget;
};

} // namespace

std::unique_ptr<Objective> makeObjective(const Model& model, const DistillTask& task, const DistillSettings& settings,
                                         const std::vector<ColumnCurve>& curves)
{
    return std::make_unique<LabelObjective>(model, task, settings, curves);
}

} // namespace icd
