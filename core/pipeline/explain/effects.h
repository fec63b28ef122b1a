#pragma once

#include "core/base/answers.h"
#include "core/base/metrics/decision.h"
#include "core/nn/model/model.h"

// Why a row gets its prediction. docs/explaining.md gives the method.

namespace icd {

struct RowEffects {
    Answers answers;            ///< To the one row.
    int predicted = 0;          ///< The class, or for a numeric label PredictedValue.
    float baseValue = 0;        ///< That output when all cells are those of the context's points.
    Eigen::RowVectorXf effects; ///< What each column adds to that, in a numeric label's own units. Together they lead
                                ///< to the row's own answer.

    int effectsOn = predicted; ///< The output that the base value and the effects are of.

    /// The number, or the probability of the class.
    float explained() const { return answers.outputs()(0, predicted); }
};

/// Shapley values, estimated over the same few orders of the columns for every row. They are for the
/// predicted class, unless one is fixed.
RowEffects effectsAt(const Predict& predict, const LabelledRows& points, const Decision& decision,
                     const Eigen::RowVectorXf& row, const StopToken& stop = {}, int fixedClass = -1);

/// Each column's mean absolute effect, over the rows so far.
struct Importance {
    Eigen::RowVectorXd ofColumns;
    std::int64_t rows = 0;

    void add(const RowEffects& row);
};

/// How sharply the predicted number, or the probability of the predicted class, at `row` reacts to moving each point,
/// as shares of the total. Empty if it does not react at all. For vote, those are its points' shares of the say.
std::vector<float> relianceAt(const Model& model, const Context& context, const Matrix& row, int predictedClass,
                              const StopToken& stop = {});

/// The places of the `count` largest values, the largest first.
std::vector<int> largestOf(const std::vector<float>& values, std::size_t count);

} // namespace icd
