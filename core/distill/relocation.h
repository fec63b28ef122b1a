#pragma once

#include "core/distill/snapshot.h"
#include "core/nn/model/model.h"

namespace icd {

struct Relocation {
    int point = 0;
    Eigen::RowVectorXf place;
};

/// A point that the context hardly needs, and the badly predicted one of `rows` on which it would do more good.
/// Gradients alone never take a point across another class's ground. Empty if no such move lowers the loss.
std::optional<Relocation> findRelocation(const Model& model, const Snapshot& now, const LabelledRows& rows,
                                         const StopToken& stop);

} // namespace icd
