#pragma once

#include "core/architectures/kernel/design.h"

namespace icd {

/// One round of boosting with one-column models: it averages a few numbers of the context's tokens within each bin of
/// each column. That sees many weak columns, and codes in no order, which distances miss.
class AdditiveHead {
public:
    struct Fit {
        at::Tensor effects;   ///< [B, C × A, F × bins]. Times a row's bins, they give what the row attends to.
        at::Tensor ofContext; ///< [B, C × A, n]: that product for the context, less each row's own part.
        at::Tensor refocus;   ///< [B, H, F]: a change to the heads' focus, from what each column still explains.
    };

    /// What all layers share: bins [B, F × bins, n], and the rows in each bin, [B, 1, F × bins].
    struct Bins {
        Bins(const at::Tensor& bins, const at::Tensor& totals);

        at::Tensor across;  ///< [B, n, F × bins]
        at::Tensor squares; ///< [B, F × bins, n]
        at::Tensor sizes;   ///< With a few rows added, which shrink a sparse bin's mean towards 0.
    };

    AdditiveHead(const Checkpoint& checkpoint, const std::string& prefix, const KernelDesign& design);

    /// `tokens` is [B × C, E, n]. `trust` [B, 1, F] says how much of each column's effect to take.
    Fit fit(const at::Tensor& tokens, const Bins& bins, const at::Tensor& trust) const;

private:
    at::Tensor m_read;
    at::Tensor m_refocus;
};

} // namespace icd
