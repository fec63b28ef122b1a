#pragma once

#include "core/pipeline/explain/effects.h"
#include "core/pipeline/predict/prediction.h"

namespace icd {

/// Explains rows by the source's columns. A date has the effects of its parts too.
class Explainer {
public:
    /// It refers to `predictor`.
    explicit Explainer(const Predictor& predictor);

    const std::vector<std::string>& columns() const { return m_columns; }
    /// Of two classes, the one that all effects are on. Otherwise -1, for each row's own.
    int fixedClass() const { return m_fixedClass; }
    /// From values [rows, features] to their sums [rows, columns].
    Matrix byColumn(const Matrix& values) const { return values * m_columnOfFeature; }
    RowEffects effectsOf(const Eigen::RowVectorXf& row, const StopToken& stop) const;

private:
    const Predictor& m_predictor;
    std::vector<std::string> m_columns;
    Matrix m_columnOfFeature;
    int m_fixedClass;
};

struct ExplanationSummary {
    std::int64_t rows = 0;
    std::vector<std::pair<std::string, double>> importance; ///< Of each feature, the greatest first.
    std::string model;
    Notes attribution;
    Notes notes;
};

/// Writes each query's prediction, with every feature's effect on its probability, or on its number.
ExplanationSummary explainFile(const PredictionJob& job, const ReportProgress& progress = {},
                               const StopToken& stop = {});

} // namespace icd
