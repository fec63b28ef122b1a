#include "core/learners/ensemble/gaussian_process.h"

#include "core/base/random.h"
#include "core/nn/tensors/adam.h"

namespace icd {
namespace {

constexpr std::int64_t likelihoodRows = 320; // In each step.
constexpr double likelihoodRate = 0.2;
constexpr std::int64_t mostRegionRows = 2000; // The cost grows with their cube.
constexpr std::int64_t processChunk = 64;     // Rows whose covariances stay in the cache.

class Covariance {
public:
    explicit Covariance(const at::Tensor& logs)
        : m_gains(logs.slice(0, 0, -3).exp()), m_smooth(logs[-3].exp().item<double>()),
          m_linear(logs[-2].exp().item<double>()), m_noise(logs[-1].exp().item<double>())
    {
    }

    at::Tensor scaled(const at::Tensor& rows) const { return rows * m_gains; }

    static at::Tensor distances(const at::Tensor& left, const at::Tensor& right)
    {
        return (left.square().sum(1, true) + right.square().sum(1))
            .addmm_(left, right.t(), 1, -2)
            .clamp_min_(1e-10)
            .sqrt_();
    }

    /// Without its variance.
    static at::Tensor matern(const at::Tensor& distances)
    {
        const at::Tensor decay = distances.neg().exp_();
        return decay.addcmul_(decay, distances);
    }

    /// The floor under the noise keeps it positive definite where rows repeat.
    at::Tensor ofLabels(const at::Tensor& matern, const at::Tensor& rows) const
    {
        const at::Tensor own = at::addmm(matern, rows, rows.t(), m_smooth, m_linear);
        own.diagonal().mul_(1 + 2e-5).add_(m_noise + 1e-4);
        return own;
    }

    /// Of the negative log likelihood in the logs. Undefined if the covariance cannot be factored.
    at::Tensor gradient(const at::Tensor& rows, const at::Tensor& targets) const
    {
        const at::Tensor places = scaled(rows);
        const at::Tensor apart = distances(places, places);
        const at::Tensor decay = apart.neg().exp_();
        const at::Tensor smooth = decay.addcmul(decay, apart);
        const auto [factor, failure] = at::linalg_cholesky_ex(ofLabels(smooth, rows));
        if (failure.item<int>() != 0)
            return {};
        const at::Tensor inverse = factor.cholesky_inverse().t();
        const at::Tensor weights = inverse.mm(targets);
        const at::Tensor slopes =
            at::addmm(inverse, weights, weights.t(), 0.5, -0.5 / static_cast<double>(targets.size(1)));
        const at::Tensor pulls = slopes * decay;
        const at::Tensor ofGains = (places * (pulls.mm(places) - pulls.sum(1, true) * places)).sum(0) * (2 * m_smooth);
        return at::cat({ofGains, at::stack({slopes.flatten().dot(smooth.flatten()) * m_smooth,
                                            (slopes.mm(rows) * rows).sum() * m_linear, slopes.trace() * m_noise})});
    }

    at::Tensor means(const at::Tensor& known, const at::Tensor& targets, const at::Tensor& counts,
                     const at::Tensor& asked, const StopToken& stop) const
    {
        const at::Tensor centre = known.mean(0);
        const at::Tensor level = (targets * counts).sum(0) / counts.sum();
        const at::Tensor rows = known - centre;
        const at::Tensor places = scaled(rows);
        const at::Tensor smooth = at::empty({rows.size(0), rows.size(0)}, rows.options());
        for (std::int64_t first = 0; first < rows.size(0); first += processChunk)
            smooth.slice(0, first, first + processChunk)
                .copy_(matern(distances(places.slice(0, first, first + processChunk), places)));
        const at::Tensor own = ofLabels(smooth, rows);
        own.diagonal().add_(counts.flatten().clamp(0.02, 50).reciprocal() - 1, m_noise);
        at::Tensor weights = at::zeros_like(targets);
        for (const double jitter : {0.0, 1e-2, 1.0}) { // Floats may not suffice where there is hardly any noise.
            stop.check();
            own.diagonal().add_(jitter);
            if (const auto [factor, failure] = at::linalg_cholesky_ex(own.t()); failure.item<int>() == 0) {
                weights = at::linalg_solve_triangular(
                    factor.t(), at::linalg_solve_triangular(factor, targets - level, false), true);
                break;
            }
        }
        const at::Tensor queries = asked - centre;
        const at::Tensor found = at::addmm(level, queries, rows.t().mm(weights), 1, m_linear);
        for (std::int64_t first = 0; first < asked.size(0); first += processChunk) {
            stop.check();
            found.slice(0, first, first + processChunk)
                .addmm_(matern(distances(scaled(queries.slice(0, first, first + processChunk)), places)), weights, 1,
                        m_smooth);
        }
        return found;
    }

private:
    at::Tensor m_gains;
    double m_smooth;
    double m_linear;
    double m_noise;
};

} // namespace

ProcessShape fitProcessShape(const Matrix& rows, const Matrix& targets, std::uint64_t seed, const StopToken& stop)
{
    const at::TensorOptions host = floatsOn(Device::cpu());
    const at::Tensor known = toTensor(rows.topRows(targets.rows()), host).clamp(-8, 8);
    at::Tensor standard = toTensor(targets, host);
    standard = standard - standard.mean(0);
    standard = standard / (standard.square().mean().sqrt() + 1e-12);
    const auto columns = static_cast<double>(rows.cols());
    const at::Tensor start = at::cat({at::full({rows.cols()}, -0.5 * std::log(columns), host),
                                      at::tensor({0.0, std::log(0.1 / columns), std::log(0.2)}, host)});
    at::Tensor logs = start;
    Adam adam{at::zeros_like(logs), at::zeros_like(logs), 0, 0.8, 0.95};
    const std::int64_t count = std::min<std::int64_t>(likelihoodRows, known.size(0));
    Random random(seed, Stream::Teacher, 6);
    std::vector<int> order = indices(static_cast<int>(known.size(0)));
    const int steps = std::clamp(static_cast<int>(std::sqrt(known.size(0))), 25, 80);
    for (int step = 0; step < steps; ++step) {
        stop.check();
        const Covariance covariance(logs);
        random.shuffle(order);
        // Later batches are neighbourhoods, which show finer lengths than a thin sample of all rows would.
        at::Tensor batch = toIndexTensor(order, at::kCPU).slice(0, 0, step < steps / 4 ? count : 4 * count);
        if (batch.size(0) > count) {
            const at::Tensor places = covariance.scaled(known.index_select(0, batch));
            batch = batch.index_select(0, std::get<1>((places - places[0]).square().sum(1).topk(count, 0, false)));
        }
        const at::Tensor gradient = covariance.gradient(known.index_select(0, batch), standard.index_select(0, batch));
        if (!gradient.defined())
            break;
        // The shape has seen every fold, so without a firm prior a short table's out-of-fold errors would flatter it.
        const double priorWeight = 12 * static_cast<double>(count) / static_cast<double>(known.size(0));
        adam = adam.after(gradient + priorWeight * (logs - start));
        logs = logs - likelihoodRate * std::min(1.0, 2.0 * (steps - step) / steps) * adam.direction();
    }
    return {toMatrix(logs.unsqueeze(1))};
}

Matrix processMeans(const ProcessShape& shape, const Matrix& rows, const Matrix& targets,
                    const Eigen::VectorXf& weights, const StopToken& stop)
{
    const at::TensorOptions host = floatsOn(Device::cpu());
    const at::Tensor counts = toTensor(weights, host);
    const Covariance covariance(toTensor(shape.logs, host).flatten());
    const at::Tensor all = toTensor(rows, host).clamp(-8, 8);
    const at::Tensor labels = toTensor(targets, host);
    at::Tensor means = at::empty({rows.rows(), targets.cols()}, host);
    std::vector<std::pair<at::Tensor, at::Tensor>> open{{at::arange(targets.rows()), at::arange(rows.rows())}};
    while (!open.empty()) {
        const auto [known, asked] = open.back();
        open.pop_back();
        if (asked.size(0) == 0)
            continue;
        const at::Tensor own = all.index_select(0, known);
        if (known.size(0) <= mostRegionRows) {
            means.index_copy_(0, asked,
                              covariance.means(own, labels.index_select(0, known), counts.index_select(0, known),
                                               all.index_select(0, asked), stop));
            continue;
        }
        // Across the principal axis. The halves overlap, so that rows near the cut have neighbours on both sides.
        const at::Tensor places = covariance.scaled(own - own.mean(0));
        at::Tensor axis = places.square().sum(0);
        for (int round = 0; round < 8; ++round) {
            axis = places.t().mv(places.mv(axis));
            axis = axis / (axis.norm() + 1e-20);
        }
        axis = covariance.scaled(axis);
        const auto [heights, order] = own.mv(axis).sort(std::optional(true), 0);
        const at::Tensor isLow = all.index_select(0, asked).mv(axis) <= heights[known.size(0) / 2];
        const auto part = static_cast<std::int64_t>(0.55 * static_cast<double>(known.size(0)));
        open.emplace_back(known.index_select(0, order.slice(0, 0, part)), asked.masked_select(isLow));
        open.emplace_back(known.index_select(0, order.slice(0, -part)), asked.masked_select(isLow.logical_not()));
    }
    return toMatrix(means);
}

} // namespace icd
