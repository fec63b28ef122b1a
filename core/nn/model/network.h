#pragma once

#include "core/base/context.h"
#include "core/base/error.h"
#include "core/base/model_info.h"
#include "core/nn/tensors/tensors.h"

// Shapes throughout: B tables, n context rows, m queries, F kept columns, C classes, E width, H heads.

namespace icd {

/// The parts of a ContextParameters that a network or its loss reads, for one table. Each is undefined where that part
/// is empty.
struct ParameterTensors {
    at::Tensor classOffsets;
    at::Tensor labelShifts;
    at::Tensor columnWeights;
    at::Tensor labelKnots = {};
    at::Tensor readout = {};
};

/// The discrete facts about a context. They stay fixed while its points move, since the loss would otherwise jump.
struct ContextLayout {
    at::Tensor labels;  ///< [B, n], as floats.
    at::Tensor columns; ///< [F] indices of the columns that the network reads.
    at::Tensor varying; ///< [F] 1 where a column has two different known values, else 0.
    int classes = 0;
    int meanLabelCeiling = 0;
    bool hasMissing = false;
    ParameterTensors parameters = {};
    std::vector<PlaceGrid> grids = {}; ///< Only vote has them.
    Tensors constants = {};            ///< From Network::constantsOf.

    /// Then the classes are the label's knots, `labels` are all 0, and the points' last column is their place among
    /// the knots.
    bool isRegression() const { return parameters.labelKnots.defined(); }

    /// From logits [m, C] to what a Target takes: those with the class offsets added, or numbers and spreads.
    at::Tensor outputsOf(const at::Tensor& logits) const;
};

/// What a network keeps of a context to answer queries, stage by stage: column statistics, then keys and values.
/// A tensor that a design has no use for is undefined.
using ContextMemory = std::vector<Tensors>;

struct StageOutput {
    at::Tensor carried; ///< The next stage's input. Undefined after the last stage.
    Tensors memory;
};

/// A prior-fitted network: the interface that each architecture implements.
///
/// The context is read in stages and never sees the queries. So a caller can cache its memory, send queries in
/// chunks, stop between stages, or recompute one instead of storing it. Everything is differentiable.
class Network {
public:
    virtual ~Network() = default;

    virtual ModelInfo info() const = 0;
    virtual at::TensorOptions options() const = 0;
    virtual bool readsEmptyColumns() const = 0;
    /// Whether it learnt what to say about a class that has no row in the context.
    virtual bool allowsForAbsentClasses() const { return false; }
    /// Whether a point can belong partly to two classes, which is how it is given a number.
    virtual bool takesNumericLabels() const { return false; }
    /// How many rows of column weights it takes. With none, it ignores label shifts too.
    virtual int tunableHeads() const { return 0; }
    virtual int stages() const = 0;
    /// The context with parameters that this network can read. Those of vote mean nothing to the others.
    virtual Context adopted(Context context) const;

    /// Roughly how many numbers one row leaves behind in one stage for the backward pass.
    virtual std::int64_t activationsPerRow(const ContextLayout& layout) const = 0;

    /// What `readContext` needs that follows from the layout alone. A pass then takes nothing from the host.
    virtual Tensors constantsOf(const ContextLayout& /*layout*/) const { return {}; }

    /// Stage 0 takes the points [B, n, all columns], where NaN is a missing cell.
    virtual StageOutput readContext(int stage, const at::Tensor& input, const ContextLayout& layout) const = 0;

    /// Queries [B, m, all columns] to logits [B, m, C], with the temperature applied.
    virtual at::Tensor logits(const ContextMemory& memory, const at::Tensor& queries,
                              const ContextLayout& layout) const = 0;

    /// The same with no memory to keep, which may take fewer operators.
    virtual at::Tensor logitsAtOnce(const at::Tensor& points, const at::Tensor& queries, const ContextLayout& layout,
                                    const StopToken& stop) const
    {
        return logits(remember(points, layout, stop), queries, layout);
    }

    /// For each layer, [B, H, n + m, n]: how the context's rows, and then the queries, attend to the context.
    /// Empty where the architecture does not tell.
    virtual Tensors attention(const at::Tensor& /*points*/, const at::Tensor& /*queries*/,
                              const ContextLayout& /*layout*/) const
    {
        return {};
    }

    ContextLayout layoutOf(const Context& context) const;
    ContextMemory remember(const at::Tensor& points, const ContextLayout& layout, const StopToken& stop = {}) const;
};

} // namespace icd
