#pragma once

#include "core/base/context.h"
#include "core/nn/target/target.h"

#include <cstdint>
#include <optional>

namespace icd {

enum class Phase : std::uint8_t {
    Learning,  ///< The recipe itself. Categorical cells move freely between their categories.
    Annealing, ///< The rate falls, while cells are rounded a few at a time. The manual calls it settling.
    Finished,
};

/// One moment of a run, as a plain value.
struct Snapshot {
    int step = 0;
    Context context;
    std::vector<bool> pinned;  ///< Points that the optimiser leaves alone.
    Matrix gradient;           ///< Of the batch's loss, at the step that led here. Zero where none did.
    std::optional<float> loss; ///< Of that batch.
    std::optional<Scores> validation;
    bool isRounded = false; ///< Made while annealing, so every categorical cell is on a category.
    bool edited = false;    ///< Made by hand.
    std::optional<float> heldOutLoss =
        {}; ///< On validation rows and a teacher's held-out rows together, if there is a teacher.
    /// Where `context` has learnt from every row: the points that it came from, which have not. All held-out scores are
    /// theirs, and an edit changes both.
    std::optional<Context> twin = {};

    const Context& heldOutContext() const { return twin ? *twin : context; }
    /// As a distiller knows it.
    Snapshot withoutAllRows() const
    {
        Snapshot plain = *this;
        plain.context = heldOutContext();
        plain.twin.reset();
        return plain;
    }
};

/// On validation rows.
inline bool isBetter(const Snapshot& candidate, const Snapshot& best)
{
    if (candidate.heldOutLoss && best.heldOutLoss)
        return *candidate.heldOutLoss < *best.heldOutLoss;
    return candidate.validation && std::isfinite(candidate.validation->loss()) &&
           (!best.validation || targetOf(best.context).isBetter(*candidate.validation, *best.validation));
}

} // namespace icd
