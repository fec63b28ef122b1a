#pragma once

#include "core/nn/weights/linear.h"

namespace icd {

/// The half of a `kernel` layer that works within one row. It adds what the row attended to, and then passes each
/// class's token through an MLP that also sees the mean token of all classes.
struct ClassMixer {
    ClassMixer(Linear ofMix, Linear ofUp, at::Tensor ofAcross, Linear ofDown);

    Linear mix;
    Linear up;
    at::Tensor acrossClasses; ///< [hidden, E]
    Linear down;
    at::Tensor upAndAcross; ///< [hidden, 2E], for tokens of length 1. Only the plain form reads it.

    /// Tokens [B × C, E, rows] and what they attended to, [B × C, A, rows], to new tokens.
    at::Tensor operator()(const at::Tensor& tokens, const at::Tensor& attended, int classes) const;
};

} // namespace icd
