#pragma once

#include "core/learners/neural/neural_learners.h"
#include "core/learners/neural/weights.h"
#include "core/nn/target/target.h"

namespace icd {

inline constexpr int neuralBatch = 128;

struct Trainee {
    /// Rows [b, F] and their labels [b] to what is to be made small.
    std::function<at::Tensor(const at::Tensor& rows, const at::Tensor& labels)> loss;
    /// Rows [m, F] to [m, C]. It outlives the training, and no row's answer may depend on the others.
    std::function<at::Tensor(const at::Tensor& rows)> logits;
    double rate = 1e-3;
};

/// Of a logit for each class, or one number: the cross-entropy, or half the squared error.
at::Tensor meanLoss(const at::Tensor& outputs, const at::Tensor& labels);
Answers answersOfOutputs(const at::Tensor& outputs);

/// The indices of one epoch's batches, which are all of about the same size, so that none has a single row.
Tensors epochOf(int rows, Weights& weights);

/// Trains for up to 100 epochs, with early stopping at the one with the best validation AUC or R².
Predict train(const Trainee& trainee, Weights& weights, const NeuralProblem& problem);

} // namespace icd
