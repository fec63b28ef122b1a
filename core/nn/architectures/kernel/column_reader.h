#pragma once

#include "core/nn/architectures/kernel/layer_scales.h"
#include "core/nn/architectures/kernel/scaling.h"
#include "core/nn/architectures/kernel/warp.h"

namespace icd {

/// What `kernel` needs of a context's columns to embed a row.
struct ColumnReading {
    at::Tensor slopes;   ///< [B, C, F]: a ridge regression of the classes on the columns.
    at::Tensor evidence; ///< [B, C, F × bins]: naive Bayes, with each column trusted as the network sees fit.
    at::Tensor offsets;  ///< [B × C, E, 1]: the part of a token that all rows share.
    at::Tensor levels;   ///< Of the warp, if there is one,
    at::Tensor keep;     ///< and how much of the plain score is added to it: [B, F, 1].
    Tensors scaling;

    void appendTo(Tensors& memory) const;
    static ColumnReading from(at::TensorList memory);
};

/// Rows as the layers take them.
struct EmbeddedRows {
    at::Tensor tokens;    ///< [B × C, E, R]: one for each row and class.
    at::Tensor positions; ///< [B, F + C, R]: the columns, and then the ridge scores.
    at::Tensor bins;      ///< [B, F × bins, R]: each cell's soft membership of its column's bins.
};

struct EmbeddedContext {
    ColumnReading columns;
    EmbeddedRows rows;
    HeadSettings heads; ///< Of all layers.
    at::Tensor sinks;   ///< [B, L × H]
    at::Tensor trust;   ///< [B, gates, F]: each gate, shared out among columns that repeat each other.
    at::Tensor binTotals;
};

/// The front of `kernel`. It fits closed-form learners to the context, makes one token for each column from what they
/// found, and lets those tokens decide how much each column counts in each head's distance.
class ColumnReader {
public:
    ColumnReader(const Checkpoint& checkpoint, const KernelDesign& design);

    Tensors constantsOf(const ContextLayout& layout) const;
    /// Replaces those that follow from the points' shares of the classes, [B, C, n].
    void setClasses(Tensors& constants, const at::Tensor& classes) const;

    /// Both take rows [B, R, all columns], where NaN is a missing cell. Queries may follow the context's.
    EmbeddedContext readContext(const at::Tensor& rows, const ContextLayout& layout) const;
    EmbeddedRows readQueries(const at::Tensor& queries, const ColumnReading& columns,
                             const ContextLayout& layout) const;

private:
    at::Tensor binsOf(const ScaledCells& cells) const;
    at::Tensor columnTokens(const at::Tensor& facts, const ScaledCells& cells, const ContextLayout& layout) const;
    /// `labels` [B, C, 2, n] are the last two facts of the context's rows, and undefined if there are only queries.
    EmbeddedRows embed(const at::Tensor& scores, const at::Tensor& bins, const ColumnReading& columns,
                       const at::Tensor& labels) const;

    KernelDesign m_design;
    ColumnWarp m_warp;

    // The weights, with every constant factor folded in, since each operator costs a small context dearly.
    Mlp m_column, m_secondLook, m_columnHead, m_tableHead;
    Linear m_firstGuess;
    at::Tensor m_binSlopes, m_binOffsets; ///< [bins, 1]
    at::Tensor m_selective;               ///< [L × H, 1]: 0 for the head of each layer that weighs all columns alike.
    at::Tensor m_firstSharpness, m_secondSharpness;
    at::Tensor m_embedPrior; ///< [E]
    at::Tensor m_embedFacts; ///< [E, 4]: naive Bayes, ridge, the label, and having one.
};

} // namespace icd
