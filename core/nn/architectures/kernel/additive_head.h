#pragma once

#include "core/nn/architectures/kernel/design.h"

namespace icd {

/// One round of boosting with one-column models: it averages a few numbers of the context's tokens within each bin of
/// each column. That sees many weak columns, and codes in no order, which distances miss.
class AdditiveHead {
public:
    struct Fit {
        at::Tensor effects; ///< [B, C × A, F × bins]. Times a row's bins, they give what the row attends to.
        at::Tensor added;   ///< [B, C × A, R]: that product for these rows, less a context row's own part.
        at::Tensor refocus; ///< [B, H, F]: a change to the heads' focus, from what each column still explains.
    };

    /// What follows from the bins alone, for all layers at once.
    struct Bins {
        /// `cells` [B, F × bins, R] starts with the context's `points` rows, and `totals` [B, 1, F × bins] is their
        /// sum. `trust` [B, L, F] says how much of each column's effect each layer takes.
        Bins(const at::Tensor& cells, std::int64_t points, const at::Tensor& totals, const at::Tensor& trust);

        at::Tensor all;
        std::int64_t columns;
        at::Tensor significance; ///< [B, 1, F × bins]: what the square of a bin's sum counts for.
        Tensors gains;           ///< For each layer, likewise: what turns a bin's sum into its effect.
        Tensors ownShares; ///< For each layer, [B, 1, n]: minus the share of a row's answer that is its own residual.
    };

    AdditiveHead(const Checkpoint& checkpoint, const std::string& prefix, const KernelDesign& design);

    /// `read` [B × C, A, n] are those numbers.
    Fit fit(const at::Tensor& read, const Bins& bins, int layer) const;

private:
    at::Tensor m_refocus;
};

} // namespace icd
