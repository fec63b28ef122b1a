#pragma once

#include "core/base/context.h"
#include "core/base/error.h"
#include "core/base/metrics/prediction_intervals.h"
#include "core/base/model_info.h"
#include "core/nn/tensors/device.h"

#include <memory>

namespace at {
class Tensor;
} // namespace at

namespace icd {

class Network;

/// A context that the model has already read, so that each query costs only its own share.
class PreparedContext {
public:
    /// For queries [m, columns]. A class that the context lacks gets 0 from TabPFN's architectures, and a little from
    /// kernel. The intervals of a numeric label hold that share of rows.
    Answers answers(const Matrix& queries, const StopToken& stop = {}, double interval = usualInterval) const;
    /// Their outputs for one chunk that has been along the curves, in Torch's operators alone.
    at::Tensor answersAlongCurves(const at::Tensor& rows, double interval = usualInterval) const;

private:
    friend class Model;
    struct State;
    explicit PreparedContext(std::shared_ptr<const State> state) : m_state(std::move(state)) {}

    std::shared_ptr<const State> m_state;
};

Predict predictionOf(const PreparedContext& context);

/// A frozen prior-fitted network on one device. Copies share the weights.
class Model {
public:
    explicit Model(std::shared_ptr<const Network> network);

    const ModelInfo& info() const { return m_info; }
    Device device() const;
    const Network& network() const { return *m_network; }

    /// Throws InputError if the context is beyond the model's limits.
    void checkFits(int rows, int columns, int classes) const;
    /// The same for a context of so many points that are like these rows.
    void checkFits(int points, const LabelledRows& like) const;

    /// NaN in the context, or later in a query, is a missing cell.
    PreparedContext prepare(const Context& context, const StopToken& stop = {}) const;

    Scores score(const Context& context, const LabelledRows& rows, const StopToken& stop = {}) const;

    /// The context, with its intervals fitted to rows that it has not seen. One of classes stays as it is.
    Context withIntervals(Context context, const LabelledRows& heldOut, const StopToken& stop = {}) const;
    /// The context, with intervals that are on average as wide at `rows` as those of `other` answers to such rows are
    /// with
    /// their error `quantiles`. It is for a context that has learnt every row, and so has no errors of its own to go
    /// by.
    Context withIntervalsLike(Context context, const Matrix& rows, const Answers& other, std::vector<float> quantiles,
                              const StopToken& stop = {}) const;
    /// As `withIntervals`, where there are no other rows: each quarter of its own is held out in turn.
    Context withOwnIntervals(Context context, const StopToken& stop = {}) const;

    /// The gradient [n, columns] of the queries' mean loss with respect to the context's features, as they
    /// are after its curves.
    Matrix gradient(const Context& context, const LabelledRows& queries, const StopToken& stop = {}) const;

private:
    std::shared_ptr<const Network> m_network;
    ModelInfo m_info;
};

} // namespace icd
