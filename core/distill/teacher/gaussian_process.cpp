#include "core/distill/teacher/gaussian_process.h"

#include "core/nn/tensors/adam.h"
#include "core/nn/tensors/device.h"
#include "core/nn/tensors/differentiating.h"
#include "core/nn/tensors/tensors.h"

namespace icd {
namespace {

constexpr std::int64_t likelihoodRows = 600; // In each step, which takes the next so many.
constexpr int likelihoodSteps = 50;
constexpr double likelihoodRate = 0.15;
constexpr std::int64_t mostProcessRows = 4000; // The cost grows with their cube.

/// `logs` are those of each column's inverse length, and then of the Matérn, linear and noise variances.
class Covariance {
public:
    explicit Covariance(const at::Tensor& logs)
        : m_gains(logs.slice(0, 0, -3).exp()), m_variances(logs.slice(0, -3).exp())
    {
    }

    at::Tensor between(const at::Tensor& some, const at::Tensor& others) const
    {
        const at::Tensor left = some * m_gains;
        const at::Tensor right = others * m_gains;
        const at::Tensor distances =
            at::addmm(left.square().sum(1, true) + right.square().sum(1), left, right.t(), 1, -2)
                .clamp_min(1e-10)
                .sqrt();
        return at::addmm((distances + 1) * (m_variances[0].log() - distances).exp(), some * m_variances[1], others.t());
    }

    /// The floor under the noise keeps it positive definite where rows repeat.
    at::Tensor ofLabels(const at::Tensor& rows) const
    {
        const at::Tensor own = between(rows, rows);
        return own.diagonal_scatter(own.diagonal() * (1 + 2e-5) + m_variances[2] + 1e-4);
    }

private:
    at::Tensor m_gains;
    at::Tensor m_variances;
};

at::Tensor fitLogs(const at::Tensor& rows, const at::Tensor& labels, const StopToken& stop)
{
    const auto columns = static_cast<double>(rows.size(1));
    const at::Tensor start = at::cat({at::full({rows.size(1)}, -0.5 * std::log(columns), rows.options()),
                                      at::tensor({0.0, std::log(0.1 / columns), std::log(0.1)}, rows.options())});
    at::Tensor logs = start;
    Adam adam{at::zeros_like(logs), at::zeros_like(logs), 0, 0.8, 0.95};
    const std::int64_t count = std::min(likelihoodRows, labels.size(0));
    const Differentiating differentiating;
    for (int step = 0; step < likelihoodSteps; ++step) {
        stop.check();
        const std::int64_t first = step % (labels.size(0) / count) * count;
        const at::Tensor leaf = logs.detach().requires_grad_();
        const at::Tensor covariance = Covariance(leaf).ofLabels(rows.narrow(0, first, count));
        const auto [factor, failure] = at::linalg_cholesky_ex(covariance.detach());
        if (failure.item<int>() != 0)
            break;
        // The likelihood's gradient in the covariance has a closed form, which spares differentiating the factoring.
        const at::Tensor inverse = factor.cholesky_inverse();
        const at::Tensor gradients = inverse.mv(labels.narrow(0, first, count));
        covariance.backward((inverse - gradients.outer(gradients)) / 2);
        adam = adam.after(leaf.grad() + 0.1 * (logs - start)); // A weak prior, for short tables.
        logs =
            logs - likelihoodRate * std::min(1.0, 2.0 * (likelihoodSteps - step) / likelihoodSteps) * adam.direction();
    }
    return logs;
}

} // namespace

Eigen::VectorXf gaussianProcessAnswers(const Matrix& rows, const Eigen::VectorXf& labels, const StopToken& stop)
{
    const at::TensorOptions host = floatsOn(Device::cpu());
    const float mean = labels.mean();
    const float spread = std::sqrt((labels.array() - mean).square().mean()) + 1e-12F;
    const at::Tensor all = toTensor(rows, host).clamp(-8, 8);
    const at::Tensor standard = toTensor((labels.array() - mean) / spread, host).flatten();
    const Covariance covariance(fitLogs(all, standard, stop));

    const at::Tensor known = all.narrow(0, 0, std::min(mostProcessRows, standard.size(0)));
    const at::Tensor own = covariance.ofLabels(known);
    at::Tensor weights = at::zeros({known.size(0), 1}, host);
    for (const double jitter : {0.0, 1e-2, 1.0}) { // Floats may not suffice where there is hardly any noise.
        stop.check();
        own.diagonal().add_(jitter);
        if (const auto [factor, failure] = at::linalg_cholesky_ex(own); failure.item<int>() == 0) {
            weights = standard.narrow(0, 0, known.size(0)).unsqueeze(1).cholesky_solve(factor);
            break;
        }
    }
    Tensors answers;
    for (const at::Tensor& chunk : all.split(64)) {
        stop.check();
        answers.push_back(covariance.between(chunk, known).mm(weights));
    }
    return toMatrix(at::cat(answers)).array() * spread + mean;
}

} // namespace icd
