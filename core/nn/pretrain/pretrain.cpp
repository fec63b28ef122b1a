#include "core/nn/pretrain/pretrain.h"

#include "core/base/stopwatch.h"
#include "core/nn/architectures/registry.h"
#include "core/nn/pretrain/curriculum.h"
#include "core/nn/pretrain/weight_optimiser.h"
#include "core/nn/tensors/differentiating.h"

#include <ATen/Parallel.h>
#include <atomic>
#include <ctime>
#include <future>
#include <iomanip>
#include <torch/csrc/autograd/autograd.h>

namespace icd {
namespace {

constexpr int batchesPerThread = 2;
constexpr double secondsBetweenSaves = 60;

struct BatchGradient {
    Tensors gradients;
    double loss = 0;
    int tables = 0;
};

Checkpoint startingWeights(const PretrainSettings& settings)
{
    std::istringstream bytes(settings.from);
    const Checkpoint fresh = freshWeights(settings.architecture, settings.seed);
    try {
        const Checkpoint earlier = settings.from.empty() ? fresh : readCheckpoint(bytes);
        requireFit(earlier.tensors.size() == fresh.tensors.size());
        for (const auto& [name, weights] : fresh.tensors)
            earlier.tensor(name, weights.sizes());
        return earlier;
    } catch (const BadContents& contents) {
        throw InputError("bad-weights",
                         "Cannot go on training " + settings.architecture + " from that file, because " +
                             contents.note().cause,
                         "choose one of that model");
    }
}

class Trainer {
public:
    Trainer(const PretrainSettings& settings, int threads)
        : m_settings(settings), m_threads(threads),
          m_checkpoint(startingWeights(settings).to(floatsOn(settings.device))),
          m_earlierRecord(m_checkpoint.setting<std::string>(provenanceKey, {})),
          m_curriculum(Curriculum::of(settings.architecture))
    {
        for (const auto& [name, weights] : m_checkpoint.tensors) {
            if (name.starts_with("criterion."))
                continue;
            m_weights.push_back(weights.requires_grad_());
            m_optimisers.emplace_back(name, weights, m_curriculum.muonRate);
        }
    }

    void step(double share)
    {
        // All threads get batches of the same shapes, so that none waits for another.
        Random random(m_settings.seed, Stream::Batch, m_progress.steps++);
        std::array<BatchShape, batchesPerThread> shapes{};
        for (BatchShape& shape : shapes)
            shape = m_curriculum.drawShape(random, m_settings.from.empty() ? share : 1);

        std::vector<BatchGradient> batches(static_cast<std::size_t>(m_threads) * batchesPerThread);
        const std::uint64_t stepSeed = random.bits();
        onEachThread([&](int thread) {
            for (int slot = 0; slot < batchesPerThread; ++slot) {
                const int index = thread * batchesPerThread + slot;
                batches[index] = learnFromBatch(Random(stepSeed, Stream::Prior, index), shapes[slot]);
            }
        });
        m_progress.share = share;
        apply(batches, std::min(1.0, m_progress.steps / 30.0) * std::min(1.0, (1 - share) / 0.6 + 0.02));
    }

    const PretrainProgress& progress() const { return m_progress; }

    std::string weightFile(double seconds)
    {
        std::ostringstream record;
        record << std::fixed << std::setprecision(1) << "icd pretrain " << m_settings.architecture << ", version "
               << ICD_VERSION << ", seed " << m_settings.seed << ": " << m_progress.steps << " steps on " << m_tables
               << " synthetic tables, in " << seconds / 60 << " minutes on " << deviceName(m_settings.device)
               << " with " << m_threads << " threads (" << static_cast<double>(std::clock()) / CLOCKS_PER_SEC / 60
               << " minutes of processor time)";
        m_checkpoint.config[provenanceKey] =
            (m_earlierRecord.empty() ? "" : m_earlierRecord + "; then ") + record.str();
        return serialise(m_checkpoint);
    }

private:
    /// These tensors are too small to share out well, so each thread takes whole tables or whole matrices instead.
    /// A GPU gets all the shares from this one: it has a single queue, and Torch loads parts of itself on first use.
    void onEachThread(const std::function<void(int)>& work) const
    {
        const std::launch policy = m_settings.device.isCpu() ? std::launch::async : std::launch::deferred;
        std::vector<std::future<void>> running;
        running.reserve(m_threads);
        for (int thread = 0; thread < m_threads; ++thread)
            running.push_back(std::async(policy, work, thread));
        for (std::future<void>& finished : running)
            finished.get();
    }

    BatchGradient learnFromBatch(Random random, const BatchShape& shape) const
    {
        const Differentiating differentiating;
        const at::Tensor loss = batchLoss(*makeNetwork(m_checkpoint), m_curriculum.drawBatch(random, shape), shape);
        return {torch::autograd::grad({loss}, m_weights), loss.item<double>(), shape.tables};
    }

    void apply(const std::vector<BatchGradient>& batches, double schedule)
    {
        Tensors gradients;
        Tensors norms;
        for (std::size_t index = 0; index < m_weights.size(); ++index) {
            at::Tensor sum = at::zeros_like(m_weights[index]);
            for (const BatchGradient& batch : batches)
                sum += batch.gradients[index];
            norms.push_back(sum.norm() * m_optimisers[index].scale());
            gradients.push_back(std::move(sum));
        }
        const auto norm = at::stack(norms).norm().item<double>();
        if (!std::isfinite(norm))
            return;

        std::atomic<std::size_t> next = 0;
        onEachThread([&](int /*thread*/) {
            for (std::size_t index = next++; index < gradients.size(); index = next++)
                m_optimisers[index].update(gradients[index] / std::max(1.0, norm), schedule);
        });
        for (const BatchGradient& batch : batches) {
            m_tables += batch.tables;
            m_progress.loss += (batch.loss - m_progress.loss) / std::min(++m_batches, 2000);
        }
    }

    PretrainSettings m_settings;
    int m_threads;
    Checkpoint m_checkpoint;
    std::string m_earlierRecord;
    Curriculum m_curriculum;
    Tensors m_weights;
    std::vector<WeightOptimiser> m_optimisers;
    PretrainProgress m_progress;
    std::int64_t m_tables = 0;
    int m_batches = 0;
};

} // namespace

void pretrain(const PretrainSettings& settings, const PretrainCallbacks& callbacks)
{
    const int threads = computeThreads();
    const std::shared_ptr<void> restoreThreads(nullptr, [threads](void*) { at::set_num_threads(threads); });
    at::set_num_threads(1);

    Trainer trainer(settings, threads);
    const Stopwatch total;
    Stopwatch sinceSave;
    callbacks.save(trainer.weightFile(0)); // An unwritable output should fail now, not after an hour.
    while (total.seconds() < 60 * settings.minutes && !callbacks.stop.requested()) {
        trainer.step(total.seconds() / (60 * settings.minutes));
        callbacks.report(trainer.progress());
        if (sinceSave.seconds() > secondsBetweenSaves) {
            callbacks.save(trainer.weightFile(total.seconds()));
            sinceSave.restart();
        }
    }
    callbacks.save(trainer.weightFile(total.seconds()));
    callbacks.stop.check();
}

} // namespace icd
