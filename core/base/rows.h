#pragma once

#include "core/base/tuning.h"

#include <numeric>

namespace icd {

/// Rows as a model sees them. A context is one of these, and so is each part of a split.
struct LabelledRows {
    Matrix features;         ///< [rows, columns]
    std::vector<int> labels; ///< One per row, from 0 to classes - 1.
    int classes = 0;
    Tuning tuning = {}; ///< Only a distilled context has any.

    int size() const { return static_cast<int>(labels.size()); }
    int columns() const { return static_cast<int>(features.cols()); }

    LabelledRows pick(const std::vector<int>& rows) const
    {
        LabelledRows picked{features(rows, Eigen::all), {}, classes, tuning};
        picked.labels.reserve(rows.size());
        for (const int row : rows)
            picked.labels.push_back(labels[row]);
        if (tuning.labelShifts.size() > 0)
            picked.tuning.labelShifts = tuning.labelShifts(rows, Eigen::all);
        return picked;
    }

    LabelledRows head(int limit) const { return pick(firstRows(std::min(limit, size()))); }

    /// Neither may have a tuning.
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
        return a.labels == b.labels && areEqual(a.features, b.features) && a.tuning == b.tuning;
    }
};

} // namespace icd
