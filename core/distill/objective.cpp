#include "core/distill/objective.h"

#include "core/base/random.h"
#include "core/distill/batches.h"
#include "core/distill/portable/learner_ensemble.h"
#include "core/distill/sizing.h"
#include "core/nn/tensors/differentiating.h"
#include "core/nn/tensors/interruption.h"

namespace icd {
namespace {

/// A loss on batches of rows.
class BatchObjective : public Objective {
public:
    /// `heldOut` is empty without a teacher.
    BatchObjective(Batches batches, SoftLabelledRows heldOut)
        : m_batches(std::move(batches)), m_heldOut(std::move(heldOut))
    {
    }

    void accept(const at::Tensor& rowLosses) override { m_batches.noteLosses(m_batch, rowLosses); }
    Matrix memory() const override { return m_batches.difficulty(); }
    void restore(const Matrix& memory) override { m_batches.setDifficulty(memory); }

    const QueryBatch& draw(int step) override { return (m_batch = m_batches.draw(step)).queries; }

protected:
    const SoftLabelledRows& heldOut() const { return m_heldOut; }

private:
    Batches m_batches;
    Batch m_batch;

    SoftLabelledRows m_heldOut;
};

class ModelObjective : public BatchObjective {
public:
    ModelObjective(const Model& model, const Target& target, Batches batches, SoftLabelledRows heldOut)
        : BatchObjective(std::move(batches), std::move(heldOut)), m_model(model), m_target(target),
          m_budget(MemoryBudget::forDevice(model.network().options().device()))
    {
    }

    ContextGradient gradient(int step, const at::Tensor& points, const ContextLayout& layout,
                             const StopToken& stop) override
    {
        return contextGradient(m_model.network(), points, layout, draw(step), m_budget, stop);
    }

    /// A few dozen validation rows would choose by chance, and thousands know better than the teacher.
    std::optional<float> heldOutLoss(const Context& /*points*/, const PreparedContext& context,
                                     const Scores& validation, int rows, const StopToken& stop) const override
    {
        if (heldOut().rows.rows() == 0)
            return {};
        const double total =
            rows * validation.loss() + m_target.totalLoss(context.answers(heldOut().rows, stop), heldOut().targets);
        return static_cast<float>(total / static_cast<double>(rows + heldOut().rows.rows()));
    }

protected:
    const Model& model() const { return m_model; }

private:
    Model m_model;
    const Target& m_target;
    MemoryBudget m_budget;
};

/// Judged by its gap to the teacher alone. Its steps and sizes differ by less than validation rows could tell.
class VoteObjective final : public ModelObjective {
public:
    VoteObjective(const Model& model, const Target& target, Batches batches, SoftLabelledRows heldOut, bool countsSize)
        : ModelObjective(model, target, std::move(batches), std::move(heldOut)), m_countsSize(countsSize)
    {
    }

    std::optional<float> heldOutLoss(const Context& points, const PreparedContext& context,
                                     const Scores& /*validation*/, int /*rows*/, const StopToken& stop) const override
    {
        if (heldOut().rows.rows() == 0)
            return {};
        const PreparedContext asTrained =
            points.parameters.bendsAnswers() ? model().prepare(unlinked(points), stop) : context;
        return gapToTeacher(asTrained.answers(heldOut().rows, stop), heldOut().targets) +
               (m_countsSize ? priceOfPoints(points.size()) : 0);
    }

private:
    bool m_countsSize;
};

class EnsembleObjective final : public BatchObjective {
public:
    EnsembleObjective(LearnerEnsemble ensemble, const at::TensorOptions& options, std::uint64_t seed, Batches batches,
                      SoftLabelledRows heldOut)
        : BatchObjective(std::move(batches), std::move(heldOut)), m_ensemble(std::move(ensemble)), m_options(options),
          m_seed(seed)
    {
    }

    ContextGradient gradient(int step, const at::Tensor& points, const ContextLayout& layout,
                             const StopToken& stop) override
    {
        const Interruption interruption(stop);
        const QueryBatch& queries = draw(step);
        const Differentiating differentiating;
        const at::Tensor leaf = points.detach().requires_grad_();
        const at::Tensor losses = m_ensemble.rowLosses(leaf, layout.labels[0].to(at::kLong), queries.features,
                                                       queries.labels, Random(m_seed, Stream::Ensemble, step).bits());
        const at::Tensor loss = (queries.weights.defined() ? losses * queries.weights : losses).mean();
        loss.backward();
        return {loss.detach(), leaf.grad(), {}, {}, losses.detach()};
    }

    /// The model's own scores say little about other learners'. Each of several draws of the trees has its own rows.
    std::optional<float> heldOutLoss(const Context& points, const PreparedContext& /*context*/,
                                     const Scores& /*validation*/, int /*rows*/, const StopToken& stop) const override
    {
        constexpr int draws = 4;
        if (heldOut().rows.rows() == 0)
            return {};
        const Interruption interruption(stop);
        const Tensors rows = toTensor(heldOut().rows, m_options).chunk(draws);
        const Tensors answers = toTensor(heldOut().targets, m_options).chunk(draws);
        Tensors losses;
        for (std::size_t part = 0; part < rows.size(); ++part)
            losses.push_back(m_ensemble.rowLosses(toTensor(points.cells(), m_options),
                                                  toIndexTensor(points.labels.strata(), m_options.device()), rows[part],
                                                  answers[part], part));
        return at::cat(losses).mean().item<float>();
    }

private:
    LearnerEnsemble m_ensemble;
    at::TensorOptions m_options;
    std::uint64_t m_seed;
};

} // namespace

std::unique_ptr<Objective> objectiveFor(const Model& model, const DistillProblem& problem,
                                        const DistillSettings& settings, const std::vector<ColumnCurve>& curves)
{
    const at::TensorOptions options = model.network().options();
    const Teacher* teacher = problem.teacher;
    Batches batches = teacher == nullptr
                          ? Batches({problem.training.features, inLogs(problem.training.labels, problem.logLink)},
                                    curves, settings, options)
                          : Batches(teacher->learnt.rows, toTensor(teacher->learnt.targets, options),
                                    teacher->learnt.weights, targetOf(problem.training), curves, settings, options);
    SoftLabelledRows heldOut = teacher == nullptr ? SoftLabelledRows() : teacher->heldOut;
    if (settings.forVote)
        return std::make_unique<VoteObjective>(model, targetOf(problem.training), std::move(batches),
                                               std::move(heldOut), settings.growsAndPrunes());
    if (!settings.portable)
        return std::make_unique<ModelObjective>(model, targetOf(problem.training), std::move(batches),
                                                std::move(heldOut));
    return std::make_unique<EnsembleObjective>(LearnerEnsemble(problem, options), options, settings.seed,
                                               std::move(batches), std::move(heldOut));
}

} // namespace icd
