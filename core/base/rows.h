#pragma once

#include "core/base/context_parameters.h"

#include <numeric>

namespace icd {

/// The most that any model takes.
inline constexpr int mostClasses = 250;

/// What rows must know of a numeric label, whose values they hold standardised.
struct LabelScale {
    double unit = 0;               ///< What a value of 1 is in the user's units. 0 for a label of classes.
    std::vector<float> edges = {}; ///< Each band's upper end, but the last's.

    int bandOf(float value) const { return static_cast<int>(std::ranges::lower_bound(edges, value) - edges.begin()); }
};

/// Rows as a model sees them. A context is one of these, and so is each part of a split.
struct LabelledRows {
    Matrix features;         ///< [rows, columns]
    std::vector<int> labels; ///< One per row, from 0 to classes - 1.
    int classes = 0;
    ContextParameters parameters = {}; ///< Only a distilled context has any.
    /// One per row, if the label is a number. `labels` are then their bands, which serve to split and to colour rows.
    std::vector<float> values = {};
    LabelScale scale = {};

    bool isNumeric() const { return scale.unit > 0; }
    /// How few points can stand for such rows.
    int leastPoints() const { return isNumeric() ? 2 : classes; }
    /// Those that the user has: none for a numeric label.
    int namedClasses() const { return isNumeric() ? 0 : classes; }
    int size() const { return static_cast<int>(labels.size()); }
    int columns() const { return static_cast<int>(features.cols()); }

    LabelledRows pick(const std::vector<int>& rows) const
    {
        LabelledRows picked{features(rows, Eigen::indexing::all), {}, classes, parameters, {}, scale};
        picked.labels.reserve(rows.size());
        for (const int row : rows) {
            picked.labels.push_back(labels[row]);
            if (isNumeric())
                picked.values.push_back(values[row]);
        }
        if (parameters.labelShifts.size() > 0)
            picked.parameters.labelShifts = parameters.labelShifts(rows, Eigen::indexing::all);
        return picked;
    }

    LabelledRows head(int limit) const { return pick(firstRows(std::min(limit, size()))); }

    Eigen::Map<const Eigen::VectorXf> valueColumn() const { return {values.data(), std::ssize(values)}; }

    void setValues(std::vector<float> numbers)
    {
        values = std::move(numbers);
        labels.resize(values.size());
        std::ranges::transform(values, labels.begin(), [&](float value) { return scale.bandOf(value); });
    }

    void clampValues(float least, float greatest)
    {
        const Eigen::VectorXf within = valueColumn().cwiseMax(least).cwiseMin(greatest);
        setValues({within.begin(), within.end()});
    }

    /// All that a point learns for itself: its features, and after them any numeric label.
    Matrix cells() const
    {
        if (!isNumeric())
            return features;
        Matrix both(size(), columns() + 1);
        both << features, valueColumn();
        return both;
    }

    void setCells(const Matrix& all)
    {
        features = all.leftCols(columns());
        if (isNumeric())
            setValues({all.col(columns()).begin(), all.col(columns()).end()});
    }

    /// One for each column of `cells`, or none at all.
    std::vector<ColumnCurve> cellCurves() const
    {
        std::vector<ColumnCurve> curves = parameters.curves;
        if (isNumeric()) {
            curves.resize(columns());
            curves.push_back(parameters.labelCurve());
        }
        return curves;
    }

    /// Whether learning could turn the one into the other.
    bool isKinOf(const LabelledRows& other) const
    {
        return isNumeric() ? size() == other.size() : labels == other.labels;
    }

    /// Both must be of classes, and neither may have parameters.
    LabelledRows followedBy(const LabelledRows& more) const
    {
        LabelledRows both{Matrix(size() + more.size(), columns()), labels, classes};
        both.features << features, more.features;
        both.labels.insert(both.labels.end(), more.labels.begin(), more.labels.end());
        return both;
    }

    LabelledRows without(int row) const
    {
        std::vector<int> others = firstRows(size());
        std::erase(others, row);
        return pick(others);
    }

    static std::vector<int> firstRows(int count)
    {
        std::vector<int> rows(count);
        std::iota(rows.begin(), rows.end(), 0);
        return rows;
    }

    friend bool operator==(const LabelledRows& a, const LabelledRows& b)
    {
        return a.labels == b.labels && a.values == b.values && areEqual(a.features, b.features) &&
               a.parameters == b.parameters;
    }
};

} // namespace icd
