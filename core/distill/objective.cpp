#include "core/distill/objective.h"

#include "core/base/random.h"
#include "core/distill/batches.h"
#include "core/distill/panel/panel.h"
#include "core/tensors/differentiating.h"
#include "core/tensors/interruption.h"

namespace icd {
namespace {

/// A loss on batches of rows.
class BatchObjective : public Objective {
public:
    /// `heldOut` is empty without a teacher.
    BatchObjective(Batches batches, AnsweredRows heldOut) : m_batches(std::move(batches)), m_heldOut(std::move(heldOut))
    {
    }

    QueryBatch draw(int step) override { return (m_batch = m_batches.draw(m_step = step)).queries; }
    void accept(const at::Tensor& rowLosses) override { m_batches.noteLosses(m_batch, rowLosses); }
    Matrix memory() const override { return m_batches.difficulty(); }
    void restore(const Matrix& memory) override { m_batches.setDifficulty(memory); }

protected:
    int drawnStep() const { return m_step; }
    const AnsweredRows& heldOut() const { return m_heldOut; }

private:
    Batches m_batches;
    Batch m_batch;
    int m_step = 0;
    AnsweredRows m_heldOut;
};

class ModelObjective final : public BatchObjective {
public:
    ModelObjective(const Model& model, const Target& target, Batches batches, AnsweredRows heldOut)
        : BatchObjective(std::move(batches), std::move(heldOut)), m_model(model), m_target(target),
          m_budget(MemoryBudget::forDevice(model.network().options().device()))
    {
    }

    bool isRepeatable() const override { return true; }

    ContextGradient gradient(const QueryBatch& batch, const at::Tensor& points, const ContextLayout& layout,
                             const StopToken& stop) override
    {
        QueryBatch queries = batch;
        queries.target = &m_target;
        return contextGradient(m_model.network(), points, layout, queries, m_budget, stop);
    }

    /// A few dozen validation rows would choose by chance, and thousands know better than the teacher.
    std::optional<float> misfit(const LabelledRows& /*points*/, const PreparedContext& context,
                                const Scores& validation, int rows, const StopToken& stop) const override
    {
        if (heldOut().rows.rows() == 0)
            return {};
        const double total =
            rows * validation.loss + m_target.totalLoss(context.answers(heldOut().rows, stop), heldOut().answers);
        return static_cast<float>(total / static_cast<double>(rows + heldOut().rows.rows()));
    }

private:
    Model m_model;
    const Target& m_target;
    MemoryBudget m_budget;
};

class PanelObjective final : public BatchObjective {
public:
    PanelObjective(LearnerPanel panel, const at::TensorOptions& options, std::uint64_t seed, Batches batches,
                   AnsweredRows heldOut)
        : BatchObjective(std::move(batches), std::move(heldOut)), m_panel(std::move(panel)), m_options(options),
          m_seed(seed)
    {
    }

    /// Its trees are drawn on the host.
    bool isRepeatable() const override { return false; }

    ContextGradient gradient(const QueryBatch& queries, const at::Tensor& points, const ContextLayout& layout,
                             const StopToken& stop) override
    {
        const Interruption interruption(stop);
        const Differentiating differentiating;
        const at::Tensor leaf = points.detach().requires_grad_();
        const at::Tensor losses = m_panel.rowLosses(leaf, layout.labels[0].to(at::kLong), queries.features,
                                                    queries.labels, Random(m_seed, Stream::Panel, drawnStep()).bits());
        const at::Tensor loss = (queries.weights.defined() ? losses * queries.weights : losses).mean();
        loss.backward();
        return {loss.detach(), leaf.grad(), {}, {}, losses.detach()};
    }

    /// The model's own scores say little about other learners'. Each of several draws of the trees has its own rows.
    std::optional<float> misfit(const LabelledRows& points, const PreparedContext& /*context*/,
                                const Scores& /*validation*/, int /*rows*/, const StopToken& stop) const override
    {
        constexpr int draws = 4;
        if (heldOut().rows.rows() == 0)
            return {};
        const Interruption interruption(stop);
        const Tensors rows = toTensor(heldOut().rows, m_options).chunk(draws);
        const Tensors answers = toTensor(heldOut().answers, m_options).chunk(draws);
        Tensors losses;
        for (std::size_t part = 0; part < rows.size(); ++part)
            losses.push_back(m_panel.rowLosses(toTensor(points.cells(), m_options),
                                               toIndexTensor(points.labels, m_options.device()), rows[part],
                                               answers[part], part));
        return at::cat(losses).mean().item<float>();
    }

private:
    LearnerPanel m_panel;
    at::TensorOptions m_options;
    std::uint64_t m_seed;
};

} // namespace

std::unique_ptr<Objective> objectiveFor(const Model& model, const DistillTask& task, const Teaching* teaching,
                                        const DistillSettings& settings, const std::vector<ColumnCurve>& curves)
{
    const at::TensorOptions options = model.network().options();
    Batches batches = teaching == nullptr ? Batches(task.training, curves, settings, options)
                                          : Batches(teaching->learnt.rows, toTensor(teaching->learnt.answers, options),
                                                    targetOf(task.training), curves, settings, options);
    AnsweredRows heldOut = teaching == nullptr ? AnsweredRows() : teaching->heldOut;
    if (!settings.recipe.portable)
        return std::make_unique<ModelObjective>(model, targetOf(task.training), std::move(batches), std::move(heldOut));
    return std::make_unique<PanelObjective>(LearnerPanel(task, options), options, settings.seed, std::move(batches),
                                            std::move(heldOut));
}

} // namespace icd
