#include "core/desktop/lessons/models/classical_distiller.h"

#include "core/learners/neural/weights.h"

#include <torch/csrc/autograd/autograd.h>

#include <span>

namespace icd {
namespace {

constexpr std::int64_t studentWidth = 64;
constexpr double firstInnerRate = 0.05;
/// From the usual small weights, a few inner steps could draw little but straight lines.
constexpr double hiddenGain = 4;

} // namespace

struct ClassicalDistiller::Parts {
    Parts(const LabelledRows& training, const LabelledRows& first, const Settings& chosen)
        : settings(chosen), start(first), rows(toTensor(training.features, at::kFloat)),
          labels(toIndexTensor(training.labels.classes(), at::kCPU)),
          pointLabels(toIndexTensor(first.labels.classes(), at::kCPU)), untrainedWeights(chosen.seed),
          untrained(untrainedWeights, {training.columns(), studentWidth, studentWidth, training.labels.classCount()}),
          outer(chosen.seed + 1), points(outer.learned(toTensor(first.features, at::kFloat))),
          logRate(outer.learned(at::full({}, std::log(firstInnerRate))))
    {
        for (const Linear& layer : std::span(untrained.layers).first(untrained.layers.size() - 1)) {
            layer.weight.detach().mul_(hiddenGain);
            layer.bias.detach().mul_(hiddenGain);
        }
    }

    /// The inner loop. With `keepsGraph`, the result can be differentiated with respect to the points.
    ReluStack trained(int steps, bool keepsGraph) const
    {
        ReluStack network = untrained;
        const at::Tensor rate = logRate.exp();
        for (int step = 0; step < steps; ++step) {
            Tensors weights;
            for (const Linear& layer : network.layers)
                weights.insert(weights.end(), {layer.weight, layer.bias});
            const Tensors gradients = torch::autograd::grad({at::cross_entropy_loss(network(points), pointLabels)},
                                                            weights, {}, keepsGraph, keepsGraph);
            auto gradient = gradients.begin();
            for (Linear& layer : network.layers) {
                layer.weight = layer.weight - rate * *gradient++;
                layer.bias = layer.bias - rate * *gradient++;
            }
        }
        return network;
    }

    Settings settings;
    LabelledRows start;
    at::Tensor rows, labels, pointLabels;
    Weights untrainedWeights;
    ReluStack untrained;
    Weights outer;
    at::Tensor points, logRate;
};

ClassicalDistiller::ClassicalDistiller(const LabelledRows& training, const LabelledRows& start,
                                       const Settings& settings)
    : m_parts(std::make_shared<Parts>(training, start, settings))
{
}

void ClassicalDistiller::step()
{
    Parts& parts = *m_parts;
    const at::Tensor batch = at::randint(parts.rows.size(0), {parts.settings.batch}, parts.outer.generator, at::kLong);
    const at::Tensor logits = parts.trained(parts.settings.innerSteps, true)(parts.rows.index_select(0, batch));
    parts.outer.descend(at::cross_entropy_loss(logits, parts.labels.index_select(0, batch)), parts.settings.rate);
}

LabelledRows ClassicalDistiller::points() const
{
    return {toMatrix(m_parts->points), m_parts->start.labels};
}

Predict ClassicalDistiller::student(int innerSteps) const
{
    return [network = m_parts->trained(innerSteps, false)](const Matrix& rows, const StopToken&) {
        const at::NoGradGuard noGradients;
        return Answers::ofClasses(toMatrix(network(toTensor(rows, at::kFloat)).softmax(-1)));
    };
}

} // namespace icd
