#pragma once

#include <Eigen/Core>
#include <vector>

namespace icd {

/// Row-major, as Torch's tensors are, so that one row of a table is contiguous.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Rows as a model sees them. A context is one of these, and so is each part of a split.
struct LabelledRows {
    Matrix features;         ///< [rows, columns]
    std::vector<int> labels; ///< One per row, from 0 to classes - 1.
    int classes = 0;

    int size() const { return static_cast<int>(labels.size()); }
    int columns() const { return static_cast<int>(features.cols()); }

    LabelledRows pick(const std::vector<int>& rows) const
    {
        LabelledRows picked{features(rows, Eigen::all), {}, classes};
        picked.labels.reserve(rows.size());
        for (const int row : rows)
            picked.labels.push_back(labels[row]);
        return picked;
    }

    LabelledRows head(int limit) const
    {
        const int count = std::min(limit, size());
        return {features.topRows(count), {labels.begin(), labels.begin() + count}, classes};
    }

    friend bool operator==(const LabelledRows& a, const LabelledRows& b)
    {
        return a.labels == b.labels && a.columns() == b.columns() && a.features == b.features;
    }
};

} // namespace icd
