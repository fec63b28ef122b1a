#pragma once

#include "core/base/labels.h"

#include <numeric>

namespace icd {

/// From 0 to `count` - 1.
inline std::vector<int> indices(int count)
{
    std::vector<int> all(count);
    std::iota(all.begin(), all.end(), 0);
    return all;
}

/// Encoded rows of data, such as one part of a split.
struct LabelledRows {
    Matrix features; ///< [rows, columns]
    Labels labels = {};

    Task task() const { return labels.task(); }
    bool isRegression() const { return task() == Task::Regression; }
    /// How few points can stand for such rows.
    int leastPoints() const { return std::max(2, labels.classCount()); }

    int size() const { return labels.size(); }
    int columns() const { return static_cast<int>(features.cols()); }

    LabelledRows pick(const std::vector<int>& rows) const;
    LabelledRows head(int limit) const { return pick(indices(std::min(limit, size()))); }
    LabelledRows followedBy(const LabelledRows& more) const;

    /// All that is continuous in a row: its features, and after them any numeric label.
    Matrix cells() const;
    void setCells(const Matrix& all);
    int cellColumns() const { return columns() + (isRegression() ? 1 : 0); }

    friend bool operator==(const LabelledRows& a, const LabelledRows& b)
    {
        return a.labels == b.labels && areEqual(a.features, b.features);
    }
};

} // namespace icd
