#include "core/distill/objective.h"

#include "core/distill/batches.h"

namespace icd {
namespace {

/// The model's loss on batches of rows.
class RowObjective : public Objective {
public:
    RowObjective(const Model& model, const Target& target, Batches batches)
        : m_model(model), m_target(target), m_batches(std::move(batches)),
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

class TeacherObjective final : public RowObjective {
public:
    TeacherObjective(const Model& model, const Target& target, Batches batches, AnsweredRows heldOut)
        : RowObjective(model, target, std::move(batches)), m_heldOut(std::move(heldOut))
    {
    }

    /// A few dozen validation rows would choose by chance, and thousands know better than the teacher.
    std::optional<float> misfit(const PreparedContext& context, const Scores& validation, int rows,
                                const StopToken& stop) const override
    {
        const Matrix logs = context.probabilities(m_heldOut.rows, stop).array().max(1e-15F).log();
        const double total = rows * validation.loss - logs.cwiseProduct(m_heldOut.answers).cast<double>().sum();
        return static_cast<float>(total / static_cast<double>(rows + m_heldOut.rows.rows()));
    }

private:
    AnsweredRows m_heldOut;
};

} // namespace

std::unique_ptr<Objective> labelObjective(const Model& model, const DistillTask& task, const DistillSettings& settings,
                                          const std::vector<ColumnCurve>& curves)
{
    return std::make_unique<RowObjective>(model, task.target,
                                          Batches(task.training, curves, settings, model.network().options()));
}

std::unique_ptr<Objective> teacherObjective(const Model& model, const Target& target, const Teaching& teaching,
                                            const DistillSettings& settings, const std::vector<ColumnCurve>& curves)
{
    const at::TensorOptions options = model.network().options();
    return std::make_unique<TeacherObjective>(
        model, target,
        Batches(teaching.learnt.rows, toTensor(teaching.learnt.answers, options), curves, settings, options),
        teaching.heldOut);
}

} // namespace icd
