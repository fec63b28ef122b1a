#pragma once

#include "core/nn/model/model.h"

// The parts of the tests that need tensors. No file can include both Torch and Qt, so these return plain values.

namespace icd::test {

/// In float64, the largest difference from central finite differences, relative to the gradient's largest entry.
double gradientError(const std::string& weights, const Context& context, const LabelledRows& queries);

/// The gradient of the points and of their parameters, in one row, under a chosen memory budget.
Matrix gradientWithBudget(const Model& model, const Context& context, const LabelledRows& queries,
                          std::int64_t chunkBytes, std::int64_t contextBytes);

/// Of vote's mean loss, by the current path, in one row: the rows' losses, and the gradient in all of the context.
Matrix voteLossesAndGradient(const Context& context, const Matrix& rows, const Matrix& targets);

/// [2, rows]: how often each row of this difficulty is drawn, and with how much weight in all. Even draws give 1.
Matrix meanDraws(const Matrix& difficulty, int batch, int steps);

/// The gradient of each tensor of weights, flattened, for a batch of three synthetic tables.
std::vector<Matrix> weightGradients(const std::string& weights);

/// The same network, but it runs out of GPU memory whenever it gets more than `maxQueries` at once.
Model withLittleMemory(const Model& model, int maxQueries);

enum class Flaw : std::uint8_t {
    None,
    LaterGeneration,
    Foreign,
    WrongShape,
    MissingTensor,
    NoHeadCount,
    Ranking,
    NotFinite,
    ModulePrefix
};

/// The bytes of an untrained `mini` with one thing changed.
std::string weightFileWith(Flaw flaw);

/// A PyTorch archive with this table of contents, and one storage, "0", of the floats 0 to 11.
std::string archiveWith(const std::string& pickle);

/// The first tensor of a weight file, flattened.
std::vector<float> firstTensorOf(const std::string& bytes);

/// One table from the prior. The families take turns with the seed.
LabelledRows priorTable(std::uint64_t seed, int rows, int columns, int classes);

} // namespace icd::test
