#include "tests/model/tensor_checks.h"

#include "core/distill/batches.h"
#include "core/nn/architectures/registry.h"
#include "core/nn/architectures/vote/vote.h"
#include "core/nn/architectures/vote/vote_attention.h"
#include "core/nn/model/context_gradient.h"
#include "core/nn/pretrain/curriculum.h"

#include <caffe2/serialize/inline_container.h>
#include <fstream>
#include <numeric>
#include <span>
#include <torch/csrc/autograd/autograd.h>

namespace icd::test {
namespace {

QueryBatch batchOf(const LabelledRows& queries, const at::TensorOptions& options)
{
    return {toTensor(queries.features, options), toIndexTensor(queries.labels.strata(), options.device())};
}

at::Tensor flattened(const ContextGradient& found)
{
    Tensors parts;
    for (const at::Tensor& part : {found.gradient, found.ofLabelShifts, found.ofColumnWeights}) {
        if (part.defined())
            parts.push_back(part.flatten());
    }
    return at::cat(parts);
}

class CrampedNetwork final : public Network {
public:
    CrampedNetwork(Model model, int maxQueries)
        : m_model(std::move(model)), m_inner(m_model.network()), m_maxQueries(maxQueries)
    {
    }

    ModelInfo info() const override { return m_inner.info(); }
    at::TensorOptions options() const override { return m_inner.options(); }
    bool readsEmptyColumns() const override { return m_inner.readsEmptyColumns(); }
    int stages() const override { return m_inner.stages(); }
    std::int64_t activationsPerRow(const ContextLayout& layout) const override
    {
        return m_inner.activationsPerRow(layout);
    }
    Tensors constantsOf(const ContextLayout& layout) const override { return m_inner.constantsOf(layout); }
    StageOutput readContext(int stage, const at::Tensor& input, const ContextLayout& layout) const override
    {
        return m_inner.readContext(stage, input, layout);
    }
    at::Tensor logits(const ContextMemory& memory, const at::Tensor& queries,
                      const ContextLayout& layout) const override
    {
        TORCH_CHECK_WITH(OutOfMemoryError, queries.size(1) <= m_maxQueries, "out of memory");
        return m_inner.logits(memory, queries, layout);
    }

private:
    Model m_model;
    const Network& m_inner;
    int m_maxQueries;
};

} // namespace

double gradientError(const std::string& weights, const Context& context, const LabelledRows& queries)
{
    std::ifstream file(weights, std::ios::binary);
    const std::unique_ptr<Network> network = makeNetwork(readCheckpoint(file).to(at::kDouble));
    const ContextLayout layout = network->layoutOf(context);
    const QueryBatch batch = batchOf(queries, network->options());
    const at::Tensor points = toTensor(context.features, network->options());
    MemoryBudget budget = MemoryBudget::forDevice(at::kCPU);
    const at::Tensor gradient = flattened(contextGradient(*network, points, layout, batch, budget));

    constexpr double nudge = 1e-6;
    const auto lossWith = [&](double& cell, double change) {
        const double was = std::exchange(cell, cell + change);
        const at::Tensor logits =
            network->logits(network->remember(points.unsqueeze(0), layout), batch.features.unsqueeze(0), layout);
        cell = was;
        return at::cross_entropy_loss(layout.outputsOf(logits.squeeze(0)), batch.labels).item<double>();
    };
    std::vector<double> slopes;
    for (const at::Tensor& part : {points, layout.parameters.labelShifts, layout.parameters.columnWeights}) {
        for (double& cell : part.defined() ? std::span(part.data_ptr<double>(), part.numel()) : std::span<double>())
            slopes.push_back((lossWith(cell, nudge) - lossWith(cell, -nudge)) / (2 * nudge));
    }
    const at::Tensor estimate = at::tensor(slopes);
    return ((gradient - estimate).abs().max() / estimate.abs().max()).item<double>();
}

Matrix gradientWithBudget(const Model& model, const Context& context, const LabelledRows& queries,
                          std::int64_t chunkBytes, std::int64_t contextBytes)
{
    const Network& network = model.network();
    MemoryBudget budget{chunkBytes, contextBytes};
    return toMatrix(flattened(contextGradient(network, toTensor(context.features, network.options()),
                                              network.layoutOf(context), batchOf(queries, network.options()), budget))
                        .unsqueeze(0));
}

Matrix voteLossesAndGradient(const Context& context, const Matrix& rows, const Matrix& targets)
{
    const at::TensorOptions host = floatsOn(Device::cpu());
    const ContextLayout layout = voteModel(Device::cpu()).network().layoutOf(context);
    const VoteTensors values{toTensor(context.features, host), layout.parameters.labelShifts,
                             layout.parameters.columnWeights};
    const VoteTensors slopes{at::zeros_like(values.cells), at::zeros_like(values.ofPoints),
                             at::zeros_like(values.weights)};
    const QueryBatch batch{toTensor(rows, host), toTensor(targets, host), at::linspace(0.5, 2, rows.rows()),
                           &targetOf(context)};
    const at::Tensor losses = voteGradient(layout, values, batch, slopes) / rows.rows();
    return toMatrix(
        at::cat({losses, slopes.cells.flatten(), slopes.ofPoints.flatten(), slopes.weights.flatten()}).unsqueeze(0));
}

Matrix meanDraws(const Matrix& difficulty, int batch, int steps)
{
    const auto rows = static_cast<int>(difficulty.size());
    const at::TensorOptions options = floatsOn(Device::cpu());
    Batches batches({Matrix::Zero(rows, 1), {std::vector<int>(rows), 2}}, {}, {.batch = batch, .recipe = Recipe::Best},
                    options);
    batches.setDifficulty(difficulty);
    const at::Tensor totals = at::zeros({2, rows}, options);
    for (int step = 1; step <= steps; ++step) {
        const Batch drawn = batches.draw(step);
        totals.index_add_(1, drawn.rows, at::stack({at::ones_like(drawn.queries.weights), drawn.queries.weights}));
    }
    return toMatrix(totals * rows / (batch * steps));
}

std::vector<Matrix> weightGradients(const std::string& weights)
{
    std::ifstream file(weights, std::ios::binary);
    const Checkpoint checkpoint = readCheckpoint(file);
    Tensors leaves;
    for (const auto& [name, tensor] : checkpoint.tensors)
        leaves.push_back(tensor.requires_grad_());
    Random random(0, Stream::Prior);
    const BatchShape shape{.tables = 3, .length = 70, .queries = 90, .columns = 5, .classes = 3};
    const at::Tensor loss =
        batchLoss(*makeNetwork(checkpoint), Curriculum::of("kernel").drawBatch(random, shape), shape);
    std::vector<Matrix> gradients;
    for (const at::Tensor& gradient : torch::autograd::grad({loss}, leaves))
        gradients.push_back(toMatrix(gradient.reshape({1, -1})));
    return gradients;
}

Model withLittleMemory(const Model& model, int maxQueries)
{
    return Model(std::make_shared<const CrampedNetwork>(model, maxQueries));
}

std::string weightFileWith(Flaw flaw)
{
    Checkpoint checkpoint = freshWeights("mini", 0);
    std::map<std::string, at::Tensor>& tensors = checkpoint.tensors;
    switch (flaw) {
    case Flaw::None:
        break;
    case Flaw::LaterGeneration:
        tensors["blocks.0.attention.weight"] = at::ones({2, 2});
        break;
    case Flaw::Foreign:
        tensors = {{"conv1.weight", at::ones({2, 2})}};
        break;
    case Flaw::WrongShape:
        tensors["decoder.0.bias"] = at::ones({3});
        break;
    case Flaw::MissingTensor:
        tensors.erase(layerPrefix(2) + "norm1.bias");
        break;
    case Flaw::NoHeadCount:
        checkpoint.config.erase("nhead");
        break;
    case Flaw::Ranking:
        checkpoint.config["normalize_to_ranking"] = true;
        break;
    case Flaw::NotFinite:
        tensors["encoder.bias"][5] = std::nan("");
        break;
    case Flaw::ModulePrefix:
        for (const auto& [name, weights] : std::exchange(tensors, {}))
            tensors["module." + name] = weights;
        break;
    }
    return serialise(checkpoint);
}

std::string archiveWith(const std::string& pickle)
{
    std::string bytes;
    caffe2::serialize::PyTorchStreamWriter archive([&](const void* data, std::size_t size) {
        bytes.append(static_cast<const char*>(data), size);
        return size;
    });
    std::array<float, 12> storage{};
    std::iota(storage.begin(), storage.end(), 0.0F);
    archive.writeRecord("data.pkl", pickle.data(), pickle.size());
    archive.writeRecord("data/0", storage.data(), sizeof storage);
    archive.writeEndOfFile();
    return bytes;
}

std::vector<float> firstTensorOf(const std::string& bytes)
{
    std::istringstream file(bytes);
    const Matrix values = toMatrix(readCheckpoint(file).tensors.begin()->second.reshape({1, -1}));
    return {values.data(), values.data() + values.size()};
}

LabelledRows priorTable(std::uint64_t seed, int rows, int columns, int classes)
{
    Random random(seed, Stream::Prior);
    const SyntheticTable table = tableFamilies.at(seed % tableFamilies.size()).draw(random, rows, columns, classes);
    const at::Tensor labels = table.labels.to(at::kInt).contiguous();
    return {toMatrix(table.features),
            {std::vector(labels.const_data_ptr<int>(), labels.const_data_ptr<int>() + rows), classes}};
}

} // namespace icd::test
